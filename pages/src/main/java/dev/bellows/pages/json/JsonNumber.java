package dev.bellows.pages.json;

import static java.nio.charset.StandardCharsets.UTF_8;

/** The last number that a {@link JsonInput} has read, as its digits and their scale. */
public final class JsonNumber {
  /** Far within Jackson's limit. */
  public static final int LONGEST = 500;

  /** A long holds any number of so many digits. */
  private static final int MOST_DIGITS = 18;

  private byte[] bytes = {};
  private int start;
  private int end;
  private boolean isNegative;
  private boolean isInteger;
  private boolean hasExponent;
  private boolean isCompact;
  private long digits;
  private int scale;

  JsonNumber() {}

  /** Gives the place after the number. */
  int read(byte[] record, int from, int limit) {
    bytes = record;
    start = from;
    isNegative = record[from] == '-';
    int first = isNegative ? from + 1 : from;
    digits = 0;
    int at = readDigits(first, limit);
    int count = at - first;
    JsonInput.requireSyntax(count == 1 || record[first] != '0');
    scale = 0;
    if (at < limit && record[at] == '.') {
      scale = readDigits(at + 1, limit) - at - 1;
      at += scale + 1;
    }
    isCompact = count + scale <= MOST_DIGITS;
    hasExponent = at < limit && (record[at] | ' ') == 'e';
    if (hasExponent) {
      at = readExponent(at + 1, limit);
    }
    isInteger = at == first + count;
    end = at;
    JsonInput.require(end - start <= LONGEST);
    return end;
  }

  /** Where it is spelled. */
  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  public String text() {
    return new String(bytes, start, end - start, UTF_8);
  }

  public boolean isNegative() {
    return isNegative;
  }

  /** Whether it has neither a point nor an exponent. */
  public boolean isInteger() {
    return isInteger;
  }

  public boolean hasExponent() {
    return hasExponent;
  }

  /** Whether the digits and the scale say all of it. */
  public boolean isCompact() {
    return isCompact;
  }

  /** Without the sign. */
  public long digits() {
    return digits;
  }

  public long signedDigits() {
    return isNegative ? -digits : digits;
  }

  public int scale() {
    return scale;
  }

  private int readExponent(int from, int limit) {
    int sign = from < limit ? bytes[from] : 0;
    int first = sign == '-' || sign == '+' ? from + 1 : from;
    long before = digits;
    digits = 0;
    int at = readDigits(first, limit);
    isCompact &= at - first <= 3;
    scale += (int) (sign == '-' ? digits : -digits);
    digits = before;
    return at;
  }

  /** Appends one or more to the digits. */
  private int readDigits(int from, int limit) {
    byte[] record = bytes;
    long all = digits;
    int at = from;
    while (at < limit && record[at] >= '0' && record[at] <= '9') {
      all = all * 10 + (record[at++] - '0');
    }
    JsonInput.requireSyntax(at > from);
    digits = all;
    return at;
  }
}
