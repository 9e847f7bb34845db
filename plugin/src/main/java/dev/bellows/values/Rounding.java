package dev.bellows.values;

import static dev.bellows.values.Digits.DECLINED;

import java.math.RoundingMode;

/**
 * Rounds as {@link java.math.BigDecimal} does, on unscaled longs. {@link Digits#DECLINED} passes
 * through each method.
 */
public final class Rounding {
  /** A tie below this has at most 15 digits, which a double tells apart. */
  private static final double MAX_UNSCALED = 1e14;

  /** The bits that a double has beyond a float's. */
  private static final long BEYOND_FLOAT = (1L << 29) - 1;

  private Rounding() {}

  /** Adds digits to an unscaled value, or drops them if their number is negative. */
  public static long rescale(long unscaled, int digits, RoundingMode mode) {
    if (unscaled == DECLINED || Math.abs((long) digits) > Digits.MAX_LONG_DIGITS) {
      return DECLINED;
    }
    long unit = Digits.powerOfTen(Math.abs(digits));
    if (digits >= 0) {
      return multiply(unscaled, unit);
    }
    long kept = unscaled / unit;
    long rest = unscaled - kept * unit;
    long beyondHalf = 2 * Math.abs(rest) - unit;
    boolean roundsAway =
        switch (mode) {
          case DOWN -> false;
          case FLOOR -> rest < 0;
          case CEILING -> rest > 0;
          case HALF_UP -> beyondHalf >= 0;
          case HALF_EVEN -> beyondHalf > 0 || (beyondHalf == 0 && kept % 2 != 0);
          default -> throw new IllegalArgumentException(mode.name());
        };
    return roundsAway ? kept + Long.signum(rest) : kept;
  }

  /** Declines on overflow. */
  public static long multiply(long left, long right) {
    long product = left * right;
    return Math.multiplyHigh(left, right) == product >> 63 ? product : DECLINED;
  }

  /** The unscaled value of the decimal that Java prints for a double, rounded to the nearest. */
  public static long toUnscaled(double value, int scale, boolean tiesToEven) {
    if (Math.abs((long) scale) > Digits.MAX_EXACT_POWER) {
      return DECLINED;
    }
    double magnitude = Math.abs(value);
    double below = Math.floor(shift(magnitude, scale));
    if (Double.isNaN(below) || below >= MAX_UNSCALED) {
      return DECLINED;
    }
    // That decimal reads back as the double, so it is on the same side of a tie as the double is of
    // the one nearest to the tie.
    double tie = shift(below + 0.5, -scale);
    if (magnitude == tie && !NumberPrinter.isShortDecimal(value)) {
      return DECLINED;
    }
    boolean roundsAway = magnitude == tie ? !tiesToEven || below % 2 != 0 : magnitude > tie;
    long rounded = (long) below + (roundsAway ? 1 : 0);
    return value < 0 ? -rounded : rounded;
  }

  /** The bits of the double that is nearest to a decimal. */
  public static long toDoubleBits(long unscaled, int scale) {
    return unscaled > -(1L << 53)
            && unscaled < 1L << 53
            && Math.abs((long) scale) <= Digits.MAX_EXACT_POWER
        ? Double.doubleToRawLongBits(shift((double) unscaled, -scale))
        : DECLINED;
  }

  /** The bits of the float that is nearest to a decimal. */
  public static long toFloatBits(long unscaled, int scale) {
    long bits = toDoubleBits(unscaled, scale);
    // Rounding twice goes wrong only where the first lands halfway between two floats.
    return bits == DECLINED || (bits & BEYOND_FLOAT) == (BEYOND_FLOAT + 1) / 2
        ? DECLINED
        : Float.floatToRawIntBits((float) Double.longBitsToDouble(bits));
  }

  /** Rounds once. */
  private static double shift(double value, int digits) {
    double power = Digits.doublePowerOfTen(Math.abs(digits));
    return digits < 0 ? value / power : value * power;
  }
}
