package dev.bellows.aggregate;

import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Simple;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.XXH64;

/**
 * What a value does to a HyperLogLog sketch, as one bit of a bitmap that has a bit for each rank of
 * each register. It gives the number of the bit's word, and the word. The engine can then join a
 * group's bits with {@code bit_or}, in about a hundred words however many values there are.
 *
 * @param precision the number of bits of a hash that choose the register
 * @param takesHashes whether Spark's code has hashed the values already
 */
public record RegisterBit(int precision, boolean takesHashes) implements VectorKernel {
  public static final ValueType TYPE = new ValueType.Struct(List.of(Simple.INT32, Simple.INT64));
  public static final long SEED = 42;

  /** Whether it can hash such values itself. */
  public static boolean hashes(ValueType type) {
    return !(type instanceof ValueType.Nested) && !Vectors.isWideDecimal(type);
  }

  @Override
  public Body open() {
    return (rows, arguments, result) -> {
      CallbackVector values = arguments.get(0);
      CallbackVector numbers = result.field(0);
      CallbackVector words = result.field(1);
      for (int row = 0; row < rows; row++) {
        if (values.isNull(row)) {
          result.setNull(row);
          continue;
        }
        long hash = takesHashes ? values.bits(row) : hash(values, row);
        int rank = Long.numberOfLeadingZeros((hash << precision) | (1L << (precision - 1))) + 1;
        int bit = (rank << precision) | (int) (hash >>> (Long.SIZE - precision));
        numbers.setBits(row, bit / Long.SIZE);
        words.setBits(row, 1L << (bit % Long.SIZE));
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
