package dev.bellows.columnar;

import dev.bellows.engine.plan.Constant;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Simple;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Shim;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

  private Types() {}

  /** The engine only carries the values of a type that is not {@link #isPlain plain}. */
  public static ValueType of(DataType type) {
    DataType carrier = carrier(type);
    return carrier instanceof DecimalType decimal
        ? new ValueType.Decimal(decimal.precision(), decimal.scale())
        : Objects.requireNonNull(SIMPLE.get(carrier));
  }

  /** Whether the engine has this very type, and may compute with it. */
  public static boolean isPlain(DataType type) {
    return type instanceof DecimalType || SIMPLE.containsKey(type);
  }

  public static boolean arePlain(SparkPlan plan) {
    return sparkTypes(plan).stream().allMatch(Types::isPlain);
  }

  /** Whether the engine tells equal values apart and orders them as Spark does. */
  public static boolean isComparable(DataType type) {
    return isPlain(type)
        || type instanceof AnsiIntervalType
        || Shim.isTime(type)
        || type instanceof NullType;
  }

  /**
   * The plain type that an {@code UnsafeRow} stores in the same way. There, a struct, array or map
   * is one run of bytes, so it passes through the engine as binary with no conversion.
   */
  static DataType carrier(DataType type) {
    if (isPlain(type)) {
      return type;
    } else if (type instanceof UserDefinedType<?> user) {
      return carrier(user.sqlType());
    } else if (type instanceof YearMonthIntervalType) {
      return DataTypes.IntegerType;
    } else if (type instanceof DayTimeIntervalType || Shim.isTime(type)) {
      return DataTypes.LongType;
    } else if (type instanceof StringType) {
      return DataTypes.StringType;
    } else if (type instanceof NullType) {
      return DataTypes.BooleanType;
    } else if (type instanceof StructType
        || type instanceof ArrayType
        || type instanceof MapType
        || Shim.isVariant(type)
        || type instanceof CalendarIntervalType) {
      return DataTypes.BinaryType;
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
    return sparkTypes(plan).stream().map(Types::of).toList();
  }

  /** From a value as Spark holds it in a row or a literal. */
  public static Constant constant(DataType type, @Nullable Object value) {
    if (value != null && !isComparable(type) && !(type instanceof StringType)) {
      throw unsupported(type);
    }
    if (value instanceof UTF8String text) {
      if (!Shim.isValid(text)) {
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
