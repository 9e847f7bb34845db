package dev.bellows.aggregate;

import dev.bellows.engine.CallbackVector;

/**
 * A floating-point number as an integer of the same order. The engine can group by it and still
 * tell -0.0 from 0.0, as Spark's counts of values do.
 */
public record FloatKey() implements VectorKernel {
  static long of(double value) {
    return flipped(Double.doubleToLongBits(value));
  }

  static double value(long key) {
    return Double.longBitsToDouble(flipped(key));
  }

  private static long flipped(long bits) {
    return bits ^ ((bits >> 63) & Long.MAX_VALUE);
  }

  @Override
  public Body open() {
    return (rows, arguments, result) -> {
      CallbackVector values = arguments.get(0);
      for (int row = 0; row < rows; row++) {
        if (values.isNull(row)) {
          result.setNull(row);
        } else {
          result.setBits(row, of(Vectors.toDouble(values.bits(row), values.type())));
        }
      }
    };
  }
}
