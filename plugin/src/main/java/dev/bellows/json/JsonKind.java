package dev.bellows.json;

import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** The types that are read from JSON and written to it without Spark's code. */
public enum JsonKind {
  BOOLEAN,
  BYTE,
  SHORT,
  INT,
  LONG,
  FLOAT,
  DOUBLE,
  DECIMAL,
  WIDE_DECIMAL,
  STRING,
  BINARY,
  DATE,
  TIMESTAMP,
  TIMESTAMP_NTZ,
  STRUCT,
  ARRAY,
  MAP;

  private static final Map<DataType, JsonKind> SIMPLE =
      Map.ofEntries(
          Map.entry(DataTypes.BooleanType, BOOLEAN),
          Map.entry(DataTypes.ByteType, BYTE),
          Map.entry(DataTypes.ShortType, SHORT),
          Map.entry(DataTypes.IntegerType, INT),
          Map.entry(DataTypes.LongType, LONG),
          Map.entry(DataTypes.FloatType, FLOAT),
          Map.entry(DataTypes.DoubleType, DOUBLE),
          Map.entry(DataTypes.StringType, STRING),
          Map.entry(DataTypes.BinaryType, BINARY),
          Map.entry(DataTypes.DateType, DATE),
          Map.entry(DataTypes.TimestampType, TIMESTAMP),
          Map.entry(DataTypes.TimestampNTZType, TIMESTAMP_NTZ));

  /** It does not look at the types of fields, elements and values. */
  public static Optional<JsonKind> of(DataType type) {
    if (type instanceof DecimalType decimal && decimal.scale() >= 0) {
      return Optional.of(DecimalType.is64BitDecimalType(decimal) ? DECIMAL : WIDE_DECIMAL);
    } else if (type instanceof StructType struct && !struct.isEmpty()) {
      return Optional.of(STRUCT);
    } else if (type instanceof ArrayType) {
      return Optional.of(ARRAY);
    } else if (type instanceof MapType map && map.keyType().equals(DataTypes.StringType)) {
      return Optional.of(MAP);
    }
    return Optional.ofNullable(SIMPLE.get(type));
  }

  /** Of a kind of integer. */
  public boolean holds(long value) {
    return switch (this) {
      case BYTE -> value == (byte) value;
      case SHORT -> value == (short) value;
      case INT -> value == (int) value;
      default -> true;
    };
  }
}
