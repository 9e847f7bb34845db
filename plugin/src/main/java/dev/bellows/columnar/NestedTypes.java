package dev.bellows.columnar;

import dev.bellows.engine.plan.ValueType;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/**
 * A struct, array or map is either <em>packed</em>, as one run of bytes in Spark's row format, or
 * <em>open</em>, as the engine's own nested value. Only packed values enter or leave a fragment.
 */
public final class NestedTypes {
  private NestedTypes() {}

  /** The type with this many of its levels open, and all below them packed. */
  public static ValueType open(DataType type, int levels) {
    if (levels > 0 && type instanceof ArrayType array) {
      return new ValueType.ListOf(open(array.elementType(), levels - 1));
    }
    if (levels > 0 && type instanceof MapType map) {
      return new ValueType.MapOf(
          open(map.keyType(), levels - 1), open(map.valueType(), levels - 1));
    }
    if (levels > 0 && type instanceof StructType struct && !struct.isEmpty()) {
      return new ValueType.Struct(
          Stream.of(struct.fields()).map(field -> open(field.dataType(), levels - 1)).toList());
    }
    return Types.of(type);
  }

  /**
   * A type of Spark's whose packed form has the same bytes as that of every type that opens to this
   * one.
   */
  public static DataType layout(ValueType type) {
    if (type instanceof ValueType.ListOf list) {
      return DataTypes.createArrayType(layout(list.element()));
    }
    if (type instanceof ValueType.MapOf map) {
      return DataTypes.createMapType(layout(map.key()), layout(map.value()));
    }
    if (type instanceof ValueType.Struct struct) {
      StructType fields = new StructType();
      for (ValueType field : struct.parts()) {
        fields = fields.add("f" + fields.size(), layout(field));
      }
      return fields;
    }
    if (type instanceof ValueType.Decimal decimal) {
      return DataTypes.createDecimalType(decimal.precision(), decimal.scale());
    }
    return switch ((ValueType.Simple) type) {
      case BOOLEAN -> DataTypes.BooleanType;
      case INT8 -> DataTypes.ByteType;
      case INT16 -> DataTypes.ShortType;
      case INT32, DATE -> DataTypes.IntegerType;
      case INT64, TIMESTAMP -> DataTypes.LongType;
      case FLOAT -> DataTypes.FloatType;
      case DOUBLE -> DataTypes.DoubleType;
      case STRING -> DataTypes.StringType;
      case BINARY -> DataTypes.BinaryType;
    };
  }

  /** Whether this is a struct or array whose values are equal just where their packed bytes are. */
  public static boolean equalsByBytes(DataType type) {
    if (type instanceof ArrayType array) {
      return isExactPart(array.elementType());
    }
    return type instanceof StructType struct
        && Stream.of(struct.fields()).allMatch(field -> isExactPart(field.dataType()));
  }

  private static boolean isExactPart(DataType type) {
    return equalsByBytes(type) || (Types.isComparable(type) && !Types.of(type).isFloatingPoint());
  }
}
