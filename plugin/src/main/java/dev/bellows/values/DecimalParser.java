package dev.bellows.values;

import java.math.BigInteger;

/**
 * Parses {@code [+-]digits[.digits]} into the unscaled value of one decimal type, rounding half up.
 * One side of the point may be empty. It keeps its last result, so each thread needs its own.
 */
public final class DecimalParser {
  /** Spark has limits of its own for longer numbers, which differ between its versions. */
  private static final int MAX_DIGITS = 38;

  private final int precision;
  private final int scale;
  private final long limitUpper;
  private final long limitLower;
  private long upper;
  private long lower;

  public DecimalParser(int precision, int scale) {
    this.precision = precision;
    this.scale = scale;
    BigInteger limit = BigInteger.TEN.pow(precision);
    limitUpper = limit.shiftRight(Long.SIZE).longValue();
    limitLower = limit.longValue();
  }

  /** False if it declines, as it does for an exponent and for a value that does not fit. */
  public boolean parse(byte[] text, int from, int to) {
    int first = Digits.afterSign(text, from, to);
    int point = Digits.skip(text, first, to);
    int fraction = point < to && text[point] == '.' ? point + 1 : point;
    int digits = point - first + to - fraction;
    if (digits == 0 || digits > MAX_DIGITS || scale < 0 || Digits.skip(text, fraction, to) < to) {
      return false;
    }
    while (first < point && text[first] == '0') {
      first++;
    }
    if (point - first > precision - scale) {
      return false;
    }
    int kept = Math.min(scale, to - fraction);
    upper = 0;
    lower = 0;
    append(text, first, point);
    append(text, fraction, fraction + kept);
    for (int zeros = scale - kept; zeros > 0; zeros -= Digits.MAX_LONG_DIGITS) {
      shift(Math.min(zeros, Digits.MAX_LONG_DIGITS), 0);
    }
    if (fraction + kept < to && text[fraction + kept] >= '5') {
      shift(0, 1);
      if (upper == limitUpper && lower == limitLower) {
        return false;
      }
    }
    if (text[from] == '-') {
      lower = -lower;
      upper = lower == 0 ? -upper : ~upper;
    }
    return true;
  }

  /** The low 64 bits of the last value, which are all of it up to a precision of 18. */
  public long lower() {
    return lower;
  }

  public long upper() {
    return upper;
  }

  private void append(byte[] text, int from, int to) {
    for (int at = from; at < to; ) {
      int count = Math.min(to - at, Digits.MAX_LONG_DIGITS);
      long value = 0;
      for (int end = at + count; at < end; at++) {
        value = value * 10 + text[at] - '0';
      }
      shift(count, value);
    }
  }

  /** Multiplies by a power of ten and adds, in 128 bits. */
  private void shift(int digits, long addend) {
    long factor = Digits.powerOfTen(digits);
    upper = upper * factor + Math.multiplyHigh(lower, factor) + (lower >> 63 & factor);
    lower = lower * factor + addend;
    if (Long.compareUnsigned(lower, addend) < 0) {
      upper++;
    }
  }
}
