package dev.bellows.values;

/** Each method writes at a position, where {@link #MAX_BYTES} must fit, and tells where it ends. */
public final class NumberPrinter {
  public static final int MAX_BYTES = 48;

  /** Java prints doubles of this range without an exponent. */
  private static final double MIN_PLAIN = 1e-3;

  private static final double MAX_PLAIN = 1e7;

  /**
   * With the range above this makes 13 digits. Before Java 19, longer ones may get extra digits.
   */
  private static final int SHORT_SCALE = 6;

  private NumberPrinter() {}

  /** As {@link java.math.BigDecimal#toPlainString}, for a scale from 0 to 38. */
  public static int printDecimal(long unscaled, int scale, byte[] out, int at) {
    int end = at;
    if (unscaled < 0) {
      out[end++] = '-';
    }
    // The last digit goes apart, since the least long has no magnitude.
    long leading = Math.abs(unscaled / 10);
    end =
        Digits.write(leading, Math.max(scale, leading == 0 ? 0 : Digits.count(leading)), out, end);
    out[end++] = (byte) ('0' + Math.abs(unscaled % 10));
    if (scale == 0) {
      return end;
    }
    for (int i = end; i > end - scale; i--) {
      out[i] = out[i - 1];
    }
    out[end - scale] = '.';
    return end + 1;
  }

  /** As this JVM's {@link Double#toString}, which it calls for all but short decimals. */
  public static int printDouble(double value, byte[] out, int at) {
    if (!isShortDecimal(value)) {
      return copy(Double.toString(value), out, at);
    }
    int end = printDecimal(shortDigits(value), SHORT_SCALE, out, at);
    while (out[end - 1] == '0' && out[end - 2] != '.') {
      end--;
    }
    return end;
  }

  /** Calls {@link Float#toString}, whose digits differ between JVMs. */
  public static int printFloat(float value, byte[] out, int at) {
    return copy(Float.toString(value), out, at);
  }

  /** Whether every JVM prints a double as the short decimal to which it is nearest. */
  static boolean isShortDecimal(double value) {
    double magnitude = Math.abs(value);
    return magnitude >= MIN_PLAIN
        && magnitude < MAX_PLAIN
        && (double) shortDigits(value) / Digits.doublePowerOfTen(SHORT_SCALE) == value;
  }

  private static long shortDigits(double value) {
    return (long) Math.rint(value * Digits.doublePowerOfTen(SHORT_SCALE));
  }

  private static int copy(String ascii, byte[] out, int at) {
    for (int i = 0; i < ascii.length(); i++) {
      out[at + i] = (byte) ascii.charAt(i);
    }
    return at + ascii.length();
  }
}
