package dev.bellows.columnar;

import dev.bellows.engine.plan.Constant;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Simple;
import dev.bellows.interop.ExpressionShim;
import dev.bellows.interop.Scala;
import dev.bellows.interop.TypeShim;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.CalendarIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Spark's types and values as the engine's. */
public final class Types {
  /** A string with a collation or a length limit does not equal the plain one. */
  private static final Map<DataType, Simple> SIMPLE =
      Map.ofEntries(
          Map.entry(DataTypes.BooleanType, Simple.BOOLEAN),
          Map.entry(DataTypes.ByteType, Simple.INT8),
          Map.entry(DataTypes.ShortType, Simple.INT16),
          Map.entry(DataTypes.IntegerType, Simple.INT32),
          Map.entry(DataTypes.LongType, Simple.INT64),
          Map.entry(DataTypes.FloatType, Simple.FLOAT),
          Map.entry(DataTypes.DoubleType, Simple.DOUBLE),
          Map.entry(DataTypes.StringType, Simple.STRING),
          Map.entry(DataTypes.BinaryType, Simple.BINARY),
          Map.entry(DataTypes.DateType, Simple.DATE),
          Map.entry(DataTypes.TimestampType, Simple.TIMESTAMP),
          Map.entry(DataTypes.TimestampNTZType, Simple.TIMESTAMP));

  /** Arrow's C interface takes 64 levels, and a map is two of them. */
  public static final int MAX_LEVELS = 24;

  private Types() {}

  /**
   * The type in which the engine, batches and blocks hold a value. The engine only carries those
   * that are neither {@link #isPlain plain} nor nested.
   */
  public static ValueType of(DataType type) {
    return of(stored(type), MAX_LEVELS);
  }

  private static ValueType of(DataType type, int levels) {
    if (type instanceof DecimalType decimal) {
      return new ValueType.Decimal(decimal.precision(), decimal.scale());
    }
    List<DataType> sparkParts = parts(type);
    if (sparkParts.isEmpty()) {
      return Objects.requireNonNullElseGet(SIMPLE.get(type), () -> carrier(type));
    }
    if (levels == 0) {
      throw new UnsupportedPlanException("a type nested more than " + MAX_LEVELS + " deep");
    }
    List<ValueType> parts = sparkParts.stream().map(part -> of(part, levels - 1)).toList();
    if (type instanceof StructType) {
      return new ValueType.Struct(parts);
    }
    return type instanceof MapType
        ? new ValueType.MapOf(parts.get(0), parts.get(1))
        : new ValueType.ListOf(parts.get(0));
  }

  /** A user-defined type is held as the type that it is stored in. */
  static DataType stored(DataType type) {
    return type instanceof UserDefinedType<?> user ? stored(user.sqlType()) : type;
  }

  /** The {@link #stored} types of fields, of elements, or of keys and values. */
  static List<DataType> parts(DataType type) {
    if (type instanceof ArrayType array) {
      return List.of(stored(array.elementType()));
    } else if (type instanceof MapType map) {
      return List.of(stored(map.keyType()), stored(map.valueType()));
    } else if (type instanceof StructType struct) {
      return Stream.of(struct.fields()).map(field -> stored(field.dataType())).toList();
    }
    return List.of();
  }

  /**
   * Whether the type is or has a variant, a calendar interval or a struct without fields. These are
   * held as binary, with the bytes that an {@code UnsafeRow} has for them.
   */
  public static boolean holdsOpaque(DataType type) {
    return isOpaque(stored(type)) || parts(stored(type)).stream().anyMatch(Types::holdsOpaque);
  }

  private static boolean isOpaque(DataType type) {
    return TypeShim.isVariant(type)
        || type instanceof CalendarIntervalType
        || (type instanceof StructType struct && struct.isEmpty());
  }

  /** Whether the engine has this very type, and may compute with it. */
  public static boolean isPlain(DataType type) {
    return type instanceof DecimalType || SIMPLE.containsKey(type);
  }

  /** Whether the engine tells equal values apart and orders them as Spark does. */
  public static boolean isComparable(DataType type) {
    return isPlain(type)
        || type instanceof AnsiIntervalType
        || ExpressionShim.isTime(type)
        || type instanceof NullType;
  }

  /** The plain type that an {@code UnsafeRow} stores in the same way. */
  private static Simple carrier(DataType type) {
    if (type instanceof YearMonthIntervalType) {
      return Simple.INT32;
    } else if (type instanceof DayTimeIntervalType || ExpressionShim.isTime(type)) {
      return Simple.INT64;
    } else if (type instanceof StringType) {
      return Simple.STRING;
    } else if (type instanceof NullType) {
      return Simple.BOOLEAN;
    } else if (isOpaque(type)) {
      return Simple.BINARY;
    }
    throw unsupported(type);
  }

  /** For a value that the engine must compare. */
  public static ValueType ofKey(DataType type) {
    if (!isComparable(type)) {
      throw new UnsupportedPlanException("comparing values of " + type.simpleString());
    }
    return of(type);
  }

  public static UnsupportedPlanException unsupported(DataType type) {
    return new UnsupportedPlanException("the type " + type.simpleString());
  }

  public static List<DataType> sparkTypes(SparkPlan plan) {
    return Scala.list(plan.output()).stream().map(column -> column.dataType()).toList();
  }

  public static List<ValueType> of(SparkPlan plan) {
    return of(sparkTypes(plan));
  }

  public static List<ValueType> of(List<DataType> types) {
    return types.stream().map(Types::of).toList();
  }

  /** From a value as Spark holds it in a row or a literal. */
  public static Constant constant(DataType type, @Nullable Object value) {
    if (value != null && !isComparable(type) && !(type instanceof StringType)) {
      throw unsupported(type);
    }
    if (value instanceof UTF8String text) {
      if (!TypeShim.isValid(text)) {
        throw new UnsupportedPlanException("a string that is not valid UTF-8");
      }
      return new Constant(of(type), text.toString());
    }
    return new Constant(
        of(type), value instanceof Decimal decimal ? decimal.toJavaBigDecimal() : value);
  }

  /** From the two halves of its unscaled value. */
  public static Decimal wideDecimal(long upper, long lower, int precision, int scale) {
    BigDecimal value =
        upper == lower >> 63
            ? BigDecimal.valueOf(lower, scale)
            : new BigDecimal(
                new BigInteger(ByteBuffer.allocate(16).putLong(upper).putLong(lower).array()),
                scale);
    return Decimal.apply(value, precision, scale);
  }
}
