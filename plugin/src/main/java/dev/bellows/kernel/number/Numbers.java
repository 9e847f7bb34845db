package dev.bellows.kernel.number;

import dev.bellows.values.Digits;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;

/** Numbers as kernels see them: an exact one is its unscaled value, and another its bits. */
public final class Numbers {
  private Numbers() {}

  public static boolean isExact(DataType type) {
    return type instanceof IntegralType || type instanceof DecimalType;
  }

  public static boolean isFloating(DataType type) {
    return type instanceof DoubleType || type instanceof FloatType;
  }

  public static int scale(DataType type) {
    return type instanceof DecimalType decimal ? decimal.scale() : 0;
  }

  public static double real(long bits, boolean isFloat) {
    return isFloat ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
  }

  /** Toward zero. It declines NaN and what does not fit. */
  public static long truncate(double value) {
    return Math.abs(value) < 0x1p63 ? (long) value : Digits.DECLINED;
  }
}
