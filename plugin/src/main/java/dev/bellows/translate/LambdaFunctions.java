package dev.bellows.translate;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.ListFunction;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.kernel.collection.Folding;
import dev.bellows.kernel.collection.Sorting;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.spark.sql.catalyst.expressions.ArrayAggregate;
import org.apache.spark.sql.catalyst.expressions.ArrayExists;
import org.apache.spark.sql.catalyst.expressions.ArrayFilter;
import org.apache.spark.sql.catalyst.expressions.ArrayForAll;
import org.apache.spark.sql.catalyst.expressions.ArraySort;
import org.apache.spark.sql.catalyst.expressions.ArraySort$;
import org.apache.spark.sql.catalyst.expressions.ArrayTransform;
import org.apache.spark.sql.catalyst.expressions.ArraysZip;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MapEntries;
import org.apache.spark.sql.catalyst.expressions.MapFilter;
import org.apache.spark.sql.catalyst.expressions.MapFromEntries;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.catalyst.expressions.TransformKeys;
import org.apache.spark.sql.catalyst.expressions.TransformValues;
import org.apache.spark.sql.catalyst.expressions.ZipWith;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;

/**
 * The higher-order functions. {@link Lambdas} translates those of one array, and the others are
 * rewritten into them.
 */
final class LambdaFunctions {
  private LambdaFunctions() {}

  static void addTo(FunctionEntries table) {
    add(table, ArrayTransform.class, Lambdas::transform)
        .signature(
            "ints: transform($ints, {x -> x {+;*;%} $int;(x, i) -> x - i})",
            "strings: transform($strings, x -> {upper(x);x || $string;md5(x)})",
            "ints: transform($ints, x -> size(filter($ints, y -> y > x)))",
            "doubles: transform($doubles, x -> x * $double)")
        .example(
            "transform(ints, x -> x % 7 + n)",
            "transform(pairs, (p, i) -> p.n - i)", "transform(strings, x -> md5(x))");
    add(table, ArrayFilter.class, Lambdas::filter)
        .signature(
            "ints strings doubles structs: filter($T, (x, i) -> {x IS NOT NULL;i < $int;$bool})")
        .example("filter(strings, x -> length(x) > 4)");
    add(table, ArrayExists.class, Lambdas::exists)
        .signature("bool: exists({$ints, x -> x > $int;$strings, x -> x = $string})")
        .example("exists(strings, x -> x = t)", "exists(ints, x -> x > 0)");
    add(table, ArrayForAll.class, Lambdas::forAll)
        .signature("bool: forall($ints, x -> x > $int)")
        .example("forall(ints, x -> x >= 0)");
    table
        .add(ArrayAggregate.class)
        .when(Folds::isPlainSum)
        .kernel(call -> Folding.sum(Types.of(call.dataType())))
        .signature(
            "int: aggregate($ints, 0, (total, x) -> total + x)",
            "double: aggregate($doubles, double($double), (total, x) -> total + x * x)")
        .example("aggregate(pairs, 0L, (total, p) -> total + p.n)");
    table
        .add(ArrayAggregate.class)
        .named("aggregate", "reduce")
        .engine(Folds::translate)
        .forAnyType()
        .signature(
            "int: aggregate($ints, int($int), (best, x) -> greatest(best, x){;, best -> best - $int})",
            "string: aggregate($strings, $string, (text, x) -> x || text)");
    table
        .add(ArraySort.class)
        .when(LambdaFunctions::hasDefaultOrder)
        .kernel(call -> new Sorting(Sorting.Order.ASCENDING_NULLS_LAST, Types.of(call.dataType())))
        .cannotFail()
        .signature("ints strings doubles structs: array_sort($T)")
        .example("array_sort(strings)");
    add(table, ZipWith.class, LambdaFunctions::zipWith)
        .signature("ints: zip_with($ints, $ints, (x, y) -> x - y)")
        .example("zip_with(ints, ints, (x, y) -> x - y)");
    add(table, MapFilter.class, LambdaFunctions::mapFilter)
        .signature("map: map_filter($map, (k, v) -> v > $int)")
        .example("map_filter(dict, (k, v) -> v > n)");
    add(table, TransformValues.class, LambdaFunctions::transformValues)
        .signature("map: transform_values($map, (k, v) -> v + $int)")
        .example("transform_values(dict, (k, v) -> v % 7)");
    table
        .add(TransformKeys.class)
        .engine(
            (call, scope) ->
                scope.callKernel(
                    new MapFromEntries(withEntryPart(call.argument(), call.function(), 0))))
        .forAnyType()
        .signature("map: transform_keys($map, (k, v) -> {k || 'x';left(k, 1)})")
        .example("transform_keys(dict, (k, v) -> k || 'x')");
  }

  private static <E extends Expression> FunctionEntry<E> add(
      FunctionEntries table, Class<E> function, BiFunction<E, Expressions, Scalar> rule) {
    return table.add(function).engine(rule).forAnyType().cannotFail();
  }

  /** The optimizer drops the tests for null where an array cannot hold one. */
  private static boolean hasDefaultOrder(ArraySort call) {
    if (!(call.function() instanceof LambdaFunction comparator)) {
      return false;
    }
    Expression left = Lambdas.parameter(comparator, 0);
    Expression right = Lambdas.parameter(comparator, 1);
    Expression whole = ArraySort$.MODULE$.comparator(left, right);
    Expression ofValues = whole.children().last().children().last().children().last();
    return comparator.function().equals(whole)
        || (!left.nullable() && comparator.function().equals(ofValues));
  }

  private static Scalar zipWith(ZipWith call, Expressions scope) {
    Expression pairs =
        new ArraysZip(
            Scala.seq(List.of(call.left(), call.right())), Scala.seq(List.of(name(0), name(1))));
    return Lambdas.transform(new ArrayTransform(pairs, overPairs(pairs, call.function())), scope);
  }

  private static Scalar mapFilter(MapFilter call, Expressions scope) {
    Expression entries = new MapEntries(call.argument());
    Scalar kept =
        Lambdas.filter(new ArrayFilter(entries, overPairs(entries, call.function())), scope);
    return Scalar.call(ListFunction.AS_MAP, Types.of(call.dataType()), kept);
  }

  private static Scalar transformValues(TransformValues call, Expressions scope) {
    Scalar entries = Lambdas.transform(withEntryPart(call.argument(), call.function(), 1), scope);
    return Scalar.call(ListFunction.AS_MAP, Types.of(call.dataType()), entries);
  }

  /** The entries of a map, with what a function of key and value gives in place of one of them. */
  private static ArrayTransform withEntryPart(Expression map, Expression function, int position) {
    LambdaFunction lambda = (LambdaFunction) function;
    List<Expression> fields = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      fields.add(name(i));
      fields.add(i == position ? lambda.function() : Lambdas.parameter(lambda, i));
    }
    Expression entries = new MapEntries(map);
    Expression entry = new CreateNamedStruct(Scala.seq(fields));
    return new ArrayTransform(
        entries, overPairs(entries, new LambdaFunction(entry, lambda.arguments(), false)));
  }

  /** A function of two parameters as one of a struct with two fields. */
  private static LambdaFunction overPairs(Expression pairs, Expression function) {
    LambdaFunction lambda = (LambdaFunction) function;
    NamedLambdaVariable pair =
        Lambdas.retyped(Lambdas.parameter(lambda, 0), ((ArrayType) pairs.dataType()).elementType());
    Expression body =
        Trees.rewriteUpward(
            lambda.function(),
            part -> {
              for (int i = 0; i < 2; i++) {
                if (Lambdas.isSame(part, Lambdas.parameter(lambda, i))) {
                  return new GetStructField(pair, i, Option.empty());
                }
              }
              return part;
            });
    return Lambdas.of(body, pair);
  }

  private static Literal name(int position) {
    return new Literal(UTF8String.fromString("f" + position), DataTypes.StringType);
  }
}
