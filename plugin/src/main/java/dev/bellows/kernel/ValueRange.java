package dev.bellows.kernel;

import dev.bellows.columnar.Types;
import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.values.Digits;
import org.apache.spark.sql.types.DataType;

/**
 * The {@link CallbackVector#bits} that a type of fixed width holds. {@link Digits#DECLINED} is
 * never among them, though it is also the least long and the bits of -0.0.
 *
 * @param isWide whether it is a decimal of 128 bits
 */
public record ValueRange(long min, long max, boolean isWide) {
  public static ValueRange of(DataType sparkType) {
    ValueType type = Types.of(sparkType);
    if (type instanceof ValueType.Decimal decimal) {
      boolean isWide = decimal.precision() > Digits.MAX_LONG_DIGITS;
      long max = isWide ? Long.MAX_VALUE : Digits.powerOfTen(decimal.precision()) - 1;
      return new ValueRange(-max, max, isWide);
    }
    long max = Long.MAX_VALUE >> (Long.SIZE - Byte.SIZE * sparkType.defaultSize());
    return new ValueRange(max == Long.MAX_VALUE ? -max : -max - 1, max, false);
  }

  /** Sets a row, if the value is in the range. */
  public boolean set(CallbackVector result, int row, long bits) {
    if (bits < min || bits > max) {
      return false;
    }
    result.setBits(row, bits);
    if (isWide) {
      result.setUpperBits(row, bits >> 63);
    }
    return true;
  }

  /** Whether a row's bits are all of its value. */
  public boolean isNarrow(CallbackVector argument, int row) {
    return !isWide || argument.upperBits(row) == argument.bits(row) >> 63;
  }
}
