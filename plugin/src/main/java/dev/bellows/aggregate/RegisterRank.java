package dev.bellows.aggregate;

import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Simple;
import org.apache.spark.sql.catalyst.expressions.XXH64;

/**
 * What a value does to a HyperLogLog sketch: a rank, above the number of the register that must
 * reach it. However many values a group has, they make a few thousand of these.
 *
 * @param precision the number of bits of a hash that choose the register
 * @param takesHashes whether Spark's code has hashed the values already
 */
public record RegisterRank(int precision, boolean takesHashes) implements VectorKernel {
  public static final long SEED = 42;

  /** Whether it can hash such values itself. */
  public static boolean hashes(ValueType type) {
    return !(type instanceof ValueType.Nested) && !Vectors.isWideDecimal(type);
  }

  @Override
  public Body open() {
    return (rows, arguments, result) -> {
      CallbackVector values = arguments.get(0);
      for (int row = 0; row < rows; row++) {
        if (values.isNull(row)) {
          result.setNull(row);
          continue;
        }
        long hash = takesHashes ? values.bits(row) : hash(values, row);
        int rank = Long.numberOfLeadingZeros((hash << precision) | (1L << (precision - 1))) + 1;
        result.setBits(row, (rank << precision) | (int) (hash >>> (Long.SIZE - precision)));
      }
    };
  }

  /** Adding zero makes the two zeros one. */
  private static long hash(CallbackVector values, int row) {
    if (!(values.type() instanceof Simple type)) {
      return XXH64.hashLong(values.bits(row), SEED);
    }
    return switch (type) {
      case BOOLEAN, INT8, INT16, INT32, DATE -> XXH64.hashInt((int) values.bits(row), SEED);
      case INT64, TIMESTAMP -> XXH64.hashLong(values.bits(row), SEED);
      case FLOAT ->
          XXH64.hashInt(
              Float.floatToIntBits(Float.intBitsToFloat((int) values.bits(row)) + 0f), SEED);
      case DOUBLE ->
          XXH64.hashLong(
              Double.doubleToLongBits(Double.longBitsToDouble(values.bits(row)) + 0d), SEED);
      case STRING, BINARY ->
          XXH64.hashUnsafeBytes(null, values.address(row), values.length(row), SEED);
    };
  }
}
