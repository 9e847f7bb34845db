package dev.bellows.translate;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Lambda;
import dev.bellows.engine.plan.ListFunction;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.interop.Columns;
import dev.bellows.interop.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayStructFields;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Size;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** Structs, and what they have in common with arrays and maps: constants, casts and sizes. */
final class CollectionFunctions {
  /** A larger constant is not spelled out in the plan, but made once by Spark's code. */
  private static final int MAX_CONSTANT_SIZE = 200;

  private CollectionFunctions() {}

  static void addTo(FunctionEntries table) {
    table
        .add(CreateNamedStruct.class)
        .engine(CollectionFunctions::struct)
        .forAnyType()
        .cannotFail();
    addExtraction(table, GetStructField.class).signature("int: array_max($structs).n");
    addExtraction(table, GetArrayStructFields.class).signature("ints: reverse($structs).n");
    addExtraction(table, Size.class)
        .signature("int: {size;cardinality}({$ints;$structs;$map})", "int: array_size($strings)")
        .example("size(filter(ints, x -> x > n))");
    table
        .add(Literal.class)
        .when(constant -> isNested(constant.dataType()))
        .engine(CollectionFunctions::constant)
        .forAnyType()
        .cannotFail();
    table
        .add(Cast.class)
        .when(cast -> isNested(cast.dataType()) && onlyRenames(cast))
        .engine((cast, scope) -> scope.translate(cast.child()))
        .forAnyType()
        .cannotFail();
    table
        .add(Cast.class)
        .when(
            cast ->
                cast.child().dataType() instanceof ArrayType
                    && cast.dataType() instanceof ArrayType)
        .engine(CollectionFunctions::castEach)
        .forAnyType()
        .signature("doubles: CAST($ints AS ARRAY<DOUBLE>)", "ints: CAST($doubles AS ARRAY<INT>)")
        .example("CAST(ints AS ARRAY<BIGINT>)");
    table
        .add("org.apache.spark.sql.catalyst.expressions.KnownNotContainsNull")
        .named("array_compact")
        .engine((tag, scope) -> scope.arguments(tag).get(0))
        .forAnyType()
        .cannotFail()
        .signature("ints strings doubles structs: array_compact($T)")
        .example("array_compact(strings)");
    ArrayFunctions.addTo(table);
    MapFunctions.addTo(table);
    LambdaFunctions.addTo(table);
  }

  private static <E extends Expression> FunctionEntry<E> addExtraction(
      FunctionEntries table, Class<E> function) {
    return table.add(function).engine(Extractions::ofComputed).forAnyType().cannotFail();
  }

  private static boolean isNested(DataType type) {
    return type instanceof ArrayType
        || type instanceof MapType
        || (type instanceof StructType struct && struct.nonEmpty());
  }

  private static boolean onlyRenames(Cast cast) {
    return DataType.equalsStructurally(cast.child().dataType(), cast.dataType(), true);
  }

  private static Scalar struct(CreateNamedStruct struct, Expressions scope) {
    if (struct.valExprs().isEmpty()) {
      throw Types.unsupported(struct.dataType());
    }
    return Scalar.struct(scope.translateAll(Scala.list(struct.valExprs())));
  }

  private static Scalar castEach(Cast cast, Expressions scope) {
    DataType from = ((ArrayType) cast.child().dataType()).elementType();
    DataType to = ((ArrayType) cast.dataType()).elementType();
    if (!Types.isPlain(from) || !Types.isPlain(to) || cast.evalMode().equals(EvalMode.TRY())) {
      throw Types.unsupported(cast.dataType());
    }
    Scalar list = scope.translate(cast.child());
    Attribute element = Columns.fresh(from);
    Expression one = new Cast(element, to, cast.timeZoneId(), cast.evalMode());
    int earlierCalls = scope.callsMade();
    Scalar each =
        Lambda.of(
            Types.of(from), value -> scope.translateWith(List.of(element), List.of(value), one));
    if (scope.callsMade() > earlierCalls) {
      throw new UnsupportedPlanException("a cast to " + cast.dataType().simpleString());
    }
    return Scalar.call(ListFunction.TRANSFORM, Types.of(cast.dataType()), list, each);
  }

  private static Scalar constant(Literal constant, Expressions scope) {
    List<Scalar> parts = new ArrayList<>();
    if (constant.value() instanceof InternalRow row
        && constant.dataType() instanceof StructType struct) {
      for (int i = 0; i < struct.size(); i++) {
        parts.add(part(row, i, struct.fields()[i].dataType(), scope));
      }
      return small(Scalar.struct(parts));
    } else if (constant.value() instanceof MapData map
        && constant.dataType() instanceof MapType type) {
      for (int i = 0; i < Math.min(map.numElements(), MAX_CONSTANT_SIZE); i++) {
        parts.add(
            Scalar.struct(
                List.of(
                    part(map.keyArray(), i, type.keyType(), scope),
                    part(map.valueArray(), i, type.valueType(), scope))));
      }
    } else {
      ArrayData array = (ArrayData) constant.value();
      for (int i = 0; i < Math.min(array.numElements(), MAX_CONSTANT_SIZE); i++) {
        parts.add(part(array, i, ((ArrayType) constant.dataType()).elementType(), scope));
      }
    }
    return small(Scalar.call(ScalarFunction.MAKE_LIST, Types.of(constant.dataType()), parts));
  }

  private static Scalar part(
      SpecializedGetters values, int position, DataType type, Expressions scope) {
    return scope.translate(
        new Literal(values.isNullAt(position) ? null : values.get(position, type), type));
  }

  private static Scalar small(Scalar constant) {
    if (constant.size() > MAX_CONSTANT_SIZE) {
      throw new UnsupportedPlanException("a large constant array or map");
    }
    return constant;
  }
}
