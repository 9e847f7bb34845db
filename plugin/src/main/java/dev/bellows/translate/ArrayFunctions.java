package dev.bellows.translate;

import static org.apache.spark.sql.catalyst.util.DateTimeConstants.MICROS_PER_DAY;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.kernel.Constants;
import dev.bellows.kernel.Kernel;
import dev.bellows.kernel.collection.Folding;
import dev.bellows.kernel.collection.Progression;
import dev.bellows.kernel.collection.Reshaping;
import dev.bellows.kernel.collection.Searching;
import dev.bellows.kernel.collection.SetOperation;
import dev.bellows.kernel.collection.Sorting;
import org.apache.spark.sql.catalyst.expressions.ArrayContains;
import org.apache.spark.sql.catalyst.expressions.ArrayDistinct;
import org.apache.spark.sql.catalyst.expressions.ArrayExcept;
import org.apache.spark.sql.catalyst.expressions.ArrayInsert;
import org.apache.spark.sql.catalyst.expressions.ArrayIntersect;
import org.apache.spark.sql.catalyst.expressions.ArrayJoin;
import org.apache.spark.sql.catalyst.expressions.ArrayMax;
import org.apache.spark.sql.catalyst.expressions.ArrayMin;
import org.apache.spark.sql.catalyst.expressions.ArrayPosition;
import org.apache.spark.sql.catalyst.expressions.ArrayRemove;
import org.apache.spark.sql.catalyst.expressions.ArrayRepeat;
import org.apache.spark.sql.catalyst.expressions.ArrayUnion;
import org.apache.spark.sql.catalyst.expressions.ArraysOverlap;
import org.apache.spark.sql.catalyst.expressions.ArraysZip;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.ElementAt;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Flatten;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Reverse;
import org.apache.spark.sql.catalyst.expressions.Sequence;
import org.apache.spark.sql.catalyst.expressions.Slice;
import org.apache.spark.sql.catalyst.expressions.SortArray;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;

/** The functions that make, reshape and search arrays. */
final class ArrayFunctions {
  private static final String ANY = "ints strings doubles structs: ";

  private ArrayFunctions() {}

  static void addTo(FunctionEntries table) {
    addMaking(table);
    addReshaping(table);
    addSets(table);
    addSearching(table);
  }

  private static void addMaking(FunctionEntries table) {
    table.add(CreateArray.class).direct(ScalarFunction.MAKE_LIST).forAnyType().cannotFail();
    table
        .add(Sequence.class)
        .kernel(ArrayFunctions::sequence)
        .forAnyType()
        .signature("ints: sequence(int($int % 5), int($int % 5){;, 2;, -1;, int($int % 3)})")
        .example("sequence(0, n)");
    table
        .add(ArrayRepeat.class)
        .kernel(call -> Reshaping.repeat(type(call)))
        .signature("ints: array_repeat(int($int), $int % 4)", "strings: array_repeat($string, 2)")
        .example("array_repeat(t, n)");
  }

  private static void addReshaping(FunctionEntries table) {
    table
        .add(Concat.class)
        .when(call -> call.dataType() instanceof ArrayType)
        .kernel(call -> Reshaping.concat(type(call)))
        .signature(ANY + "concat($T, $T, $T)")
        .example("concat(ints, ints)", "concat(strings, strings)");
    table
        .add(Flatten.class)
        .kernel(call -> Reshaping.flatten(type(call)))
        .signature(ANY + "flatten(array($T, $T))")
        .example("flatten(array(strings, strings))");
    table
        .add(Slice.class)
        .kernel(call -> Reshaping.slice(type(call)))
        .signature(ANY + "slice($T, {1;2;-2;$int}, {1;3;$int})")
        .example("slice(strings, 2, 50)");
    table
        .add(Reverse.class)
        .when(call -> call.dataType() instanceof ArrayType)
        .kernel(call -> Reshaping.reverse(type(call)))
        .cannotFail()
        .signature(ANY + "reverse($T)")
        .example("reverse(ints)");
    table
        .add(ArrayRemove.class)
        .kernel(call -> Reshaping.remove(type(call)))
        .cannotFail()
        .signature(
            "ints: array_remove($ints, int($int))",
            "doubles: array_remove($doubles, double($double))",
            "structs: array_remove($structs, $struct)")
        .example("array_remove(strings, t)");
    table
        .add(ArrayInsert.class)
        .when(call -> !call.legacyNegativeIndex())
        .named("array_insert", "array_append", "array_prepend")
        .kernel(call -> Reshaping.insert(type(call)))
        .signature(
            "ints: {array_append;array_prepend}($ints, int($int))",
            "ints: array_insert($ints, $int % 6, int($int))",
            "doubles: array_append($doubles, double($double))")
        .example("array_prepend(ints, i)");
    table
        .add(ArraysZip.class)
        .kernel(call -> Reshaping.zip(type(call)))
        .cannotFail()
        .signature("structs: CAST(arrays_zip($ints, $strings) AS ARRAY<STRUCT<n: INT, s: STRING>>)")
        .example("arrays_zip(ints, strings)");
    table
        .add(SortArray.class)
        .kernel(
            call ->
                new Sorting(
                    Constants.value(
                            call.right(), Boolean.class, "sort_array in a varying direction")
                        ? Sorting.Order.ASCENDING_NULLS_FIRST
                        : Sorting.Order.DESCENDING_NULLS_LAST,
                    type(call)))
        .cannotFail()
        .signature(ANY + "sort_array($T{;, false})")
        .example("sort_array(ints)", "sort_array(strings)", "sort_array(pairs, false)");
    table
        .add(ArrayJoin.class)
        .kernel(call -> Folding::join)
        .cannotFail()
        .signature("string: array_join($strings, {$string;','}{;, '?'})")
        .example("array_join(strings, ',')");
  }

  private static void addSets(FunctionEntries table) {
    addSet(table, ArrayDistinct.class, SetOperation.Kind.UNION)
        .signature(ANY + "array_distinct($T)")
        .example("array_distinct(ints)", "array_distinct(strings)");
    addSet(table, ArrayUnion.class, SetOperation.Kind.UNION)
        .signature(ANY + "array_union($T, $T)")
        .example("array_union(strings, array(s, t))");
    addSet(table, ArrayIntersect.class, SetOperation.Kind.INTERSECT)
        .signature(ANY + "array_intersect($T, $T)")
        .example("array_intersect(strings, strings)");
    addSet(table, ArrayExcept.class, SetOperation.Kind.EXCEPT)
        .signature(ANY + "array_except($T, $T)")
        .example("array_except(ints, array(1, n))");
    addSet(table, ArraysOverlap.class, SetOperation.Kind.OVERLAP)
        .signature("bool: arrays_overlap({$ints, $ints;$strings, $strings;$structs, $structs})")
        .example("arrays_overlap(strings, array('a', 'b'))");
  }

  private static <E extends Expression> FunctionEntry<E> addSet(
      FunctionEntries table, Class<E> function, SetOperation.Kind kind) {
    return table.add(function).kernel(call -> new SetOperation(kind, list(call))).cannotFail();
  }

  private static void addSearching(FunctionEntries table) {
    table
        .add(GetArrayItem.class)
        .engine(Indexing::item)
        .kernel(call -> Searching.element(list(call), false, !call.failOnError()))
        .forAnyType()
        .cannotFailIf(call -> !call.failOnError())
        .signature("int: get(reverse($ints), $int % 4)", "string: $strings[$int % 3]")
        .example("get(strings, n)", "get(reverse(strings), 0)");
    table
        .add(ElementAt.class)
        .when(call -> call.left().dataType() instanceof ArrayType)
        .engine(Indexing::element)
        .kernel(
            call ->
                Searching.element(
                    list(call),
                    true,
                    !call.failOnError() && call.defaultValueOutOfBound().isEmpty()))
        .forAnyType()
        .signature("int: {element_at;try_element_at}({$ints;reverse($ints)}, $int % 7)")
        .example("try_element_at(strings, -1)");
    table
        .add(ArrayContains.class)
        .kernel(call -> Searching.contains(list(call), call.left() instanceof Literal))
        .cannotFail()
        .signature(
            "bool: array_contains({$ints, $int;$strings, $string;$doubles, $double;$structs, $struct})")
        .example("array_contains(strings, t)", "array_contains(ints, n)");
    table
        .add(ArrayPosition.class)
        .kernel(call -> Searching.position(list(call), call.left() instanceof Literal))
        .cannotFail()
        .signature("long: array_position({$ints, $int;$strings, $string;$doubles, $double})")
        .example("array_position(strings, t)");
    table
        .add(ArrayMin.class)
        .kernel(call -> Searching.extreme(list(call), false))
        .cannotFail()
        .signature("int: array_min($ints)", "double: array_min($doubles)")
        .example("array_min(ints)");
    table
        .add(ArrayMax.class)
        .kernel(call -> Searching.extreme(list(call), true))
        .cannotFail()
        .signature(
            "double: array_max($doubles)",
            "string: array_max($strings)",
            "struct: array_max($structs)")
        .example("array_max(strings)");
  }

  private static Kernel sequence(Sequence call) {
    DataType type = call.start().dataType();
    if (type instanceof DateType
        && call.stepOpt().forall(step -> step.dataType() instanceof DayTimeIntervalType)) {
      return new Progression(MICROS_PER_DAY);
    } else if (Types.isPlain(type) && Types.of(type).isInteger()) {
      return new Progression(1);
    }
    throw new UnsupportedPlanException("sequence, except of integers or of dates by days");
  }

  private static ValueType type(Expression call) {
    return Types.of(call.dataType());
  }

  /** The type of the first argument. */
  private static ValueType.ListOf list(Expression call) {
    return (ValueType.ListOf) type(call.children().head());
  }
}
