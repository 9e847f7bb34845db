package dev.bellows.scan;

import static org.apache.parquet.schema.LogicalTypeAnnotation.dateType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.intType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.stringType;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.ValueType;
import java.util.List;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The Parquet types that Spark and the engine read alike: as they are, or widened without loss. */
final class StoredTypes {
  private static final int INT_DIGITS = 10;
  private static final int LONG_DIGITS = 20;
  private static final ValueType UNSIGNED_LONG = new ValueType.Decimal(LONG_DIGITS, 0);

  private StoredTypes() {}

  static boolean readsAs(Type stored, DataType wanted) {
    if (stored.isRepetition(Type.Repetition.REPEATED)) {
      return false;
    }
    if (wanted instanceof StructType || wanted instanceof ArrayType || wanted instanceof MapType) {
      return !stored.isPrimitive() && isGroupOf(stored.asGroupType(), wanted);
    }
    if (!stored.isPrimitive()) {
      return false;
    }
    PrimitiveTypeName physical = stored.asPrimitiveType().getPrimitiveTypeName();
    LogicalTypeAnnotation logical = stored.getLogicalTypeAnnotation();
    if (wanted instanceof AnsiIntervalType) {
      return signedBits(physical, logical) == Byte.SIZE * wanted.defaultSize();
    }
    ValueType type = Types.of(wanted);
    if (type instanceof ValueType.Decimal decimal) {
      if (logical instanceof DecimalLogicalTypeAnnotation narrow) {
        return narrow.getScale() <= decimal.scale()
            && narrow.getPrecision() - narrow.getScale() <= decimal.integerDigits();
      } else if (logical == null
          || (logical instanceof IntLogicalTypeAnnotation integer && integer.isSigned())) {
        return (physical == PrimitiveTypeName.INT32 && decimal.integerDigits() >= INT_DIGITS)
            || (physical == PrimitiveTypeName.INT64 && decimal.integerDigits() >= LONG_DIGITS);
      }
      return intType(Long.SIZE, false).equals(logical) && decimal.equals(UNSIGNED_LONG);
    }
    boolean plain = logical == null;
    return switch ((ValueType.Simple) type) {
      case BOOLEAN -> physical == PrimitiveTypeName.BOOLEAN;
      case INT8, INT16, INT32, INT64 ->
          signedBits(physical, logical) <= Byte.SIZE * wanted.defaultSize();
      case FLOAT -> physical == PrimitiveTypeName.FLOAT;
      case DOUBLE ->
          physical == PrimitiveTypeName.DOUBLE
              || physical == PrimitiveTypeName.FLOAT
              || signedBits(physical, logical) <= Integer.SIZE;
      case STRING -> stringType().equals(logical);
      case BINARY -> plain && physical == PrimitiveTypeName.BINARY;
      case DATE -> dateType().equals(logical);
      case TIMESTAMP -> {
        boolean instant = wanted.equals(DataTypes.TimestampType);
        yield logical instanceof TimestampLogicalTypeAnnotation timestamp
            ? timestamp.getUnit() != TimeUnit.NANOS && timestamp.isAdjustedToUTC() == instant
            : instant ? isInt96(stored) : dateType().equals(logical);
      }
    };
  }

  /** Of the types that it reads as, those that Spark 3.5's own reader may refuse. */
  static boolean widens(Type stored, DataType wanted) {
    LogicalTypeAnnotation logical = stored.getLogicalTypeAnnotation();
    if (wanted instanceof DecimalType wide
        && logical instanceof DecimalLogicalTypeAnnotation narrow) {
      return narrow.getPrecision() != wide.precision() || narrow.getScale() != wide.scale();
    }
    if (wanted instanceof DecimalType) {
      return !intType(Long.SIZE, false).equals(logical);
    }
    if (wanted.equals(DataTypes.TimestampNTZType)) {
      return dateType().equals(logical);
    }
    if (wanted.equals(DataTypes.LongType)) {
      return signedBits(stored.asPrimitiveType().getPrimitiveTypeName(), logical) <= Integer.SIZE;
    }
    return wanted.equals(DataTypes.DoubleType)
        && stored.asPrimitiveType().getPrimitiveTypeName() != PrimitiveTypeName.DOUBLE;
  }

  /** Readers disagree on the forms of lists that came before the standard one of three levels. */
  private static boolean isGroupOf(GroupType stored, DataType wanted) {
    LogicalTypeAnnotation logical = stored.getLogicalTypeAnnotation();
    if (wanted instanceof StructType) {
      return logical == null;
    }
    if (stored.getFieldCount() != 1
        || stored.getType(0).isPrimitive()
        || !stored.getType(0).isRepetition(Type.Repetition.REPEATED)) {
      return false;
    }
    GroupType repeated = stored.getType(0).asGroupType();
    return wanted instanceof ArrayType
        ? LogicalTypeAnnotation.listType().equals(logical)
            && repeated.getFieldCount() == 1
            && List.of("list", "bag").contains(repeated.getName())
        : LogicalTypeAnnotation.mapType().equals(logical) && repeated.getFieldCount() == 2;
  }

  /** The width of a signed integer that holds every stored value, or more than any has. */
  private static int signedBits(
      PrimitiveTypeName physical, @Nullable LogicalTypeAnnotation logical) {
    if (logical instanceof IntLogicalTypeAnnotation integer) {
      return integer.getBitWidth() + (integer.isSigned() ? 0 : 1);
    }
    if (logical == null && physical == PrimitiveTypeName.INT32) {
      return Integer.SIZE;
    }
    return logical == null && physical == PrimitiveTypeName.INT64 ? Long.SIZE : Integer.MAX_VALUE;
  }

  static boolean isInt96(Type stored) {
    return stored.asPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.INT96;
  }
}
