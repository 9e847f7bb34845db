package dev.bellows.values;

import static dev.bellows.values.Digits.DECLINED;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.io.NumberInput;

/** Parses the bytes from one index up to another. No method takes white space. */
public final class NumberParser {
  private static final int MAX_FLOATING_LENGTH = 64;
  private static final int MAX_EXPONENT_DIGITS = 3;
  private static final int MAX_EXACT_FLOAT_POWER = 10;
  private static final byte[] TRUE = "true".getBytes(ISO_8859_1);
  private static final byte[] FALSE = "false".getBytes(ISO_8859_1);

  private NumberParser() {}

  /** Of {@code [+-]digits}, as {@link Long#parseLong} gives it, or {@link Digits#DECLINED}. */
  public static long parseLong(byte[] text, int from, int to) {
    int first = Digits.afterSign(text, from, to);
    if (first == to || to - first > Digits.MAX_LONG_DIGITS + 1) {
      return DECLINED;
    }
    long value = 0;
    for (int at = first; at < to; at++) {
      if (!Digits.isDigit(text[at])) {
        return DECLINED;
      }
      value = value * 10 + text[at] - '0';
    }
    // Nineteen digits fit in 64 bits without a sign, so an overflow shows as a negative number.
    if (value < 0) {
      return DECLINED;
    }
    return text[from] == '-' ? -value : value;
  }

  /** 1 for "true" and 0 for "false", in any case, or {@link Digits#DECLINED}. */
  public static long parseBoolean(byte[] text, int from, int to) {
    if (Digits.isWord(text, from, to, TRUE)) {
      return 1;
    }
    return Digits.isWord(text, from, to, FALSE) ? 0 : DECLINED;
  }

  /**
   * Of {@code [+-]digits[.digits][e[+-]digits]}, as {@link Double#parseDouble} gives it. One side
   * of the point may be empty. NaN says that it declines.
   */
  public static double parseDouble(byte[] text, int from, int to) {
    return parseFloating(text, from, to, false);
  }

  /** As {@link #parseDouble}, and rounded once. */
  public static float parseFloat(byte[] text, int from, int to) {
    return (float) parseFloating(text, from, to, true);
  }

  private static double parseFloating(byte[] text, int from, int to, boolean isFloat) {
    int at = Digits.afterSign(text, from, to);
    long significand = 0;
    int digits = 0;
    int point = -1;
    for (; at < to; at++) {
      if (Digits.isDigit(text[at])) {
        significand = significand * 10 + text[at] - '0';
        digits++;
      } else if (text[at] == '.' && point < 0) {
        point = digits;
      } else {
        break;
      }
    }
    if (digits == 0 || to - from > MAX_FLOATING_LENGTH) {
      return Double.NaN;
    }
    int exponent = point < 0 ? 0 : point - digits;
    if (at < to) {
      boolean isShort = to - Digits.afterSign(text, at + 1, to) <= MAX_EXPONENT_DIGITS;
      long stated = (text[at] | ' ') == 'e' && isShort ? parseLong(text, at + 1, to) : DECLINED;
      if (stated == DECLINED) {
        return Double.NaN;
      }
      exponent += (int) stated;
    }
    if (digits > Digits.MAX_LONG_DIGITS
        || significand > 1L << (isFloat ? 24 : 53)
        || Math.abs(exponent) > (isFloat ? MAX_EXACT_FLOAT_POWER : Digits.MAX_EXACT_POWER)) {
      String number = new String(text, from, to - from, ISO_8859_1);
      return isFloat ? NumberInput.parseFloat(number, true) : NumberInput.parseDouble(number, true);
    }
    // Clinger's fast path: both operands are exact, so their one operation rounds correctly. A
    // double has enough digits that rounding it again to a float does no harm.
    double power = Digits.doublePowerOfTen(Math.abs(exponent));
    double magnitude = exponent < 0 ? (double) significand / power : (double) significand * power;
    return text[from] == '-' ? -magnitude : magnitude;
  }
}
