package dev.bellows.translate;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Lambda;
import dev.bellows.engine.plan.ListFunction;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Simple;
import dev.bellows.interop.Columns;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.ArrayExists;
import org.apache.spark.sql.catalyst.expressions.ArrayFilter;
import org.apache.spark.sql.catalyst.expressions.ArrayForAll;
import org.apache.spark.sql.catalyst.expressions.ArrayTransform;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.types.DataType;

/** Translates a function that computes a lambda for each element of one array. */
final class Lambdas {
  private Lambdas() {}

  static Scalar transform(ArrayTransform call, Expressions scope) {
    return translate(call, ListFunction.TRANSFORM, ListFunction.TRANSFORM_INDEXED, scope);
  }

  static Scalar filter(ArrayFilter call, Expressions scope) {
    return translate(call, ListFunction.FILTER, ListFunction.FILTER_INDEXED, scope);
  }

  static Scalar exists(ArrayExists call, Expressions scope) {
    if (!call.followThreeValuedLogic()) {
      throw new UnsupportedPlanException("exists with its legacy treatment of null");
    }
    return translate(call, ListFunction.ANY_MATCH, ListFunction.ANY_MATCH, scope);
  }

  static Scalar forAll(ArrayForAll call, Expressions scope) {
    return translate(call, ListFunction.ALL_MATCH, ListFunction.ALL_MATCH, scope);
  }

  /** Computes a value once for an expression that uses it several times. */
  static Scalar let(Scalar value, Function<Scalar, Scalar> body) {
    Scalar function = Lambda.of(value.type(), body);
    Scalar one = Scalar.call(ScalarFunction.MAKE_LIST, new ValueType.ListOf(value.type()), value);
    Scalar results =
        Scalar.call(ListFunction.TRANSFORM, new ValueType.ListOf(function.type()), one, function);
    return Scalar.call(ScalarFunction.ELEMENT, function.type(), results, Conditions.integer(1));
  }

  /** Translates a call anew, with a name in place of the array that is its first argument. */
  static Scalar withArrayComputedOnce(Expression call, Expressions scope) {
    List<Expression> children = new ArrayList<>(Trees.children(call));
    Attribute name = Columns.fresh(children.get(0).dataType());
    Scalar list = Captures.array(children.set(0, name), scope);
    Expression named = call.withNewChildren(Scala.seq(children));
    return let(list, value -> scope.translateWith(List.of(name), List.of(value), named));
  }

  static NamedLambdaVariable parameter(LambdaFunction lambda, int position) {
    return (NamedLambdaVariable) lambda.arguments().apply(position);
  }

  static boolean isSame(Expression part, NamedLambdaVariable variable) {
    return part instanceof NamedLambdaVariable other && other.exprId().equals(variable.exprId());
  }

  /** It keeps its identity, so that two rewritings of one call are equal. */
  static NamedLambdaVariable retyped(NamedLambdaVariable variable, DataType type) {
    return new NamedLambdaVariable(
        variable.name(), type, true, variable.exprId(), variable.value());
  }

  static LambdaFunction of(Expression body, NamedExpression... parameters) {
    return new LambdaFunction(body, Scala.seq(List.of(parameters)), false);
  }

  private static Scalar translate(
      Expression call, ListFunction plain, ListFunction indexed, Expressions scope) {
    Expression array = call.children().head();
    LambdaFunction lambda = (LambdaFunction) call.children().last();
    Captures captures = Captures.of(lambda, scope);
    if (captures.measuresArray() && Extractions.reach(array, scope).isEmpty()) {
      return withArrayComputedOnce(call, scope);
    }
    Scalar list = Captures.array(array, scope);
    boolean usesIndex =
        lambda.arguments().size() == 2
            && Trees.any(lambda.function(), part -> isSame(part, parameter(lambda, 1)));
    ValueType element = list.type().parts().get(0);
    int earlierCalls = scope.callsMade();
    Scalar function =
        Lambda.of(
            usesIndex ? List.of(element, Simple.INT64) : List.of(element),
            values ->
                captures.body(
                    usesIndex ? List.of(values.get(0), fromZero(values.get(1))) : values));
    if (scope.callsMade() > earlierCalls
        && (call instanceof ArrayExists || call instanceof ArrayForAll)) {
      // Spark stops at the element that decides, and so runs its own code less often.
      throw new UnsupportedPlanException(
          call.prettyName() + " with a lambda that needs Spark's code");
    }
    Scalar value =
        Scalar.call(
            usesIndex ? indexed : plain,
            Types.of(call.dataType()),
            captures.withShortPicks(list),
            function);
    return captures.mustBeBounded()
        ? Scalar.choose(captures.exceedBound(list), captures.leaveToSpark(call), value)
        : value;
  }

  private static Scalar fromZero(Scalar position) {
    return Scalar.call(
        ScalarFunction.SUBTRACT, Simple.INT32, position.cast(Simple.INT32), Conditions.integer(1));
  }
}
