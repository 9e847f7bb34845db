package dev.bellows.scan;

import static org.apache.parquet.schema.LogicalTypeAnnotation.dateType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.decimalType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.intType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.stringType;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.ValueType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** The Parquet types that Spark and the engine read alike, with no conversion by either. */
final class StoredTypes {
  private StoredTypes() {}

  static boolean readsAs(Type stored, DataType wanted) {
    if (!stored.isPrimitive() || stored.isRepetition(Type.Repetition.REPEATED)) {
      return false;
    }
    PrimitiveTypeName physical = stored.asPrimitiveType().getPrimitiveTypeName();
    LogicalTypeAnnotation logical = stored.getLogicalTypeAnnotation();
    ValueType type = Types.of(wanted);
    if (type instanceof ValueType.Decimal decimal) {
      return decimalType(decimal.scale(), decimal.precision()).equals(logical);
    }
    boolean plain = logical == null;
    return switch ((ValueType.Simple) type) {
      case BOOLEAN -> physical == PrimitiveTypeName.BOOLEAN;
      case INT8 -> intType(8, true).equals(logical);
      case INT16 -> intType(16, true).equals(logical);
      case INT32 -> plain ? physical == PrimitiveTypeName.INT32 : intType(32, true).equals(logical);
      case INT64 -> plain ? physical == PrimitiveTypeName.INT64 : intType(64, true).equals(logical);
      case FLOAT -> physical == PrimitiveTypeName.FLOAT;
      case DOUBLE -> physical == PrimitiveTypeName.DOUBLE;
      case STRING -> stringType().equals(logical);
      case BINARY -> plain && physical == PrimitiveTypeName.BINARY;
      case DATE -> dateType().equals(logical);
      case TIMESTAMP -> {
        boolean instant = wanted.equals(DataTypes.TimestampType);
        yield logical instanceof TimestampLogicalTypeAnnotation timestamp
            ? timestamp.getUnit() != TimeUnit.NANOS && timestamp.isAdjustedToUTC() == instant
            : instant && isInt96(stored);
      }
    };
  }

  static boolean isInt96(Type stored) {
    return stored.asPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.INT96;
  }
}
