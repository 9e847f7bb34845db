package dev.bellows.aggregate;

import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.ValueType;

/**
 * A key of up to 64 bits and its count as one number, since the engine lists numbers three times as
 * fast as structs. The count is the upper half. Null unless there is a key and a positive count.
 */
public record CountedKey() implements VectorKernel {
  public static final ValueType TYPE = new ValueType.Decimal(ValueType.Decimal.MAX_PRECISION, 0);

  /** Keeps the number under 38 digits. */
  private static final long MAX_COUNT = 1L << 62;

  public static boolean takes(ValueType key) {
    return !Vectors.isBytes(key) && !Vectors.isWideDecimal(key);
  }

  @Override
  public Body open() {
    return (rows, arguments, result) -> {
      CallbackVector keys = arguments.get(0);
      CallbackVector counts = arguments.get(1);
      for (int row = 0; row < rows; row++) {
        if (keys.isNull(row) || counts.isNull(row) || counts.bits(row) <= 0) {
          result.setNull(row);
        } else if (counts.bits(row) > MAX_COUNT) {
          throw new ArithmeticException("a value counts over " + MAX_COUNT + " times");
        } else {
          result.setBits(row, keys.bits(row));
          result.setUpperBits(row, counts.bits(row));
        }
      }
    };
  }
}
