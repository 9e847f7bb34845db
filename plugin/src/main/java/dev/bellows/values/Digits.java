package dev.bellows.values;

/** What the parsers and printers share. */
public final class Digits {
  /** Stands for a value that is left to Spark's code. It does not say that the text is invalid. */
  public static final long DECLINED = Long.MIN_VALUE;

  /** Any number of so many digits fits in a long. */
  public static final int MAX_LONG_DIGITS = 18;

  /** Powers of ten are exact doubles up to this one. */
  static final int MAX_EXACT_POWER = 22;

  private static final long[] POWERS = new long[MAX_LONG_DIGITS + 1];
  private static final double[] DOUBLE_POWERS = new double[MAX_EXACT_POWER + 1];

  static {
    for (int exponent = 0; exponent < DOUBLE_POWERS.length; exponent++) {
      DOUBLE_POWERS[exponent] = exponent == 0 ? 1 : 10 * DOUBLE_POWERS[exponent - 1];
      if (exponent < POWERS.length) {
        POWERS[exponent] = (long) DOUBLE_POWERS[exponent];
      }
    }
  }

  private Digits() {}

  public static long powerOfTen(int exponent) {
    return POWERS[exponent];
  }

  static double doublePowerOfTen(int exponent) {
    return DOUBLE_POWERS[exponent];
  }

  public static boolean isDigit(byte character) {
    return character >= '0' && character <= '9';
  }

  /** Where the digits after an optional sign start. */
  static int afterSign(byte[] text, int from, int to) {
    return from < to && (text[from] == '-' || text[from] == '+') ? from + 1 : from;
  }

  /** Where a run of digits ends. */
  public static int skip(byte[] text, int from, int to) {
    int at = from;
    while (at < to && isDigit(text[at])) {
      at++;
    }
    return at;
  }

  /** The value of exactly so many digits, at most nine, or -1. */
  static int read(byte[] text, int from, int count, int to) {
    if (count > to - from) {
      return -1;
    }
    int value = 0;
    for (int at = from; at < from + count; at++) {
      if (!isDigit(text[at])) {
        return -1;
      }
      value = value * 10 + text[at] - '0';
    }
    return value;
  }

  /** The microseconds that the digits after a point stand for. Finer digits are dropped. */
  static int readMicros(byte[] text, int from, int to) {
    int kept = Math.min(to - from, 6);
    return read(text, from, kept, to) * (int) POWERS[6 - kept];
  }

  /** Of a number that is not negative. */
  static int count(long value) {
    // 1233 / 4096 is near the decimal logarithm of 2.
    int estimate = (Long.SIZE - Long.numberOfLeadingZeros(value)) * 1233 / 4096;
    return Math.max(1, value >= POWERS[estimate] ? estimate + 1 : estimate);
  }

  /** Writes the last digits of a number that is not negative, and tells where they end. */
  static int write(long value, int count, byte[] out, int at) {
    long rest = value;
    for (int i = at + count - 1; i >= at; i--) {
      long higher = rest / 10;
      out[i] = (byte) ('0' + (rest - 10 * higher));
      rest = higher;
    }
    return at + count;
  }

  /** Of a number below 100. */
  static int writePair(int value, byte[] out, int at) {
    out[at] = (byte) ('0' + value / 10);
    out[at + 1] = (byte) ('0' + value % 10);
    return at + 2;
  }

  /** Writes the first digits, at most nine, of a time's fraction of a second. */
  static int writeFraction(long micros, int count, byte[] out, int at) {
    return write(micros % Days.SECOND * 1000 / POWERS[9 - count], count, out, at);
  }

  /** Whether the text is this word, whatever the case of its ASCII letters. */
  public static boolean isWord(byte[] text, int from, int to, byte[] word) {
    return to - from == word.length && hasWord(text, from, to, word);
  }

  /** Whether the text has this word at a position, whatever the case of its ASCII letters. */
  static boolean hasWord(byte[] text, int from, int to, byte[] word) {
    if (word.length > to - from) {
      return false;
    }
    for (int i = 0; i < word.length; i++) {
      if ((text[from + i] | ' ') != (word[i] | ' ')) {
        return false;
      }
    }
    return true;
  }
}
