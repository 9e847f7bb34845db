package dev.bellows.columnar;

import dev.bellows.engine.plan.Constant;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Simple;
import dev.bellows.interop.Scala;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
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

  public static ValueType of(DataType type) {
    if (type instanceof DecimalType decimal) {
      return new ValueType.Decimal(decimal.precision(), decimal.scale());
    }
    Simple simple = SIMPLE.get(type);
    if (simple == null) {
      throw new UnsupportedPlanException("the type " + type.simpleString());
    }
    return simple;
  }

  public static List<DataType> sparkTypes(SparkPlan plan) {
    return Scala.list(plan.output()).stream().map(column -> column.dataType()).toList();
  }

  public static List<ValueType> of(SparkPlan plan) {
    return sparkTypes(plan).stream().map(Types::of).toList();
  }

  /** From a value as Spark holds it in a row or a literal. */
  public static Constant constant(DataType type, @Nullable Object value) {
    if (value instanceof UTF8String text) {
      if (!text.isValid()) {
        throw new UnsupportedPlanException("a string that is not valid UTF-8");
      }
      return new Constant(of(type), text.toString());
    }
    return new Constant(
        of(type), value instanceof Decimal decimal ? decimal.toJavaBigDecimal() : value);
  }
}
