package dev.bellows.kernel.hash;

import dev.bellows.engine.CallbackVector;
import dev.bellows.kernel.Utf8;
import org.apache.spark.unsafe.Platform;

/** {@code hex} and {@code unhex}. */
public final class Hexadecimal {
  /** Both digits of each byte, in the order of a little-endian processor. */
  static final short[] LOWER_CASE = pairs("0123456789abcdef");

  private static final short[] UPPER_CASE = pairs("0123456789ABCDEF");
  private static final byte[] VALUES = new byte[256];

  static {
    for (int c = 0; c < VALUES.length; c++) {
      VALUES[c] = (byte) (c < 128 ? Character.digit(c, 16) : -1);
    }
  }

  private Hexadecimal() {}

  public static boolean ofBytes(CallbackVector[] arguments, int row, CallbackVector result) {
    long from = arguments[0].address(row);
    int length = arguments[0].length(row);
    long text = result.reserve(Math.multiplyExact(2, length));
    for (int i = 0; i < length; i++) {
      Platform.putShort(null, text + 2L * i, UPPER_CASE[Utf8.at(from + i) & 0xFF]);
    }
    result.setReserved(row, 2 * length);
    return true;
  }

  public static boolean ofLong(CallbackVector[] arguments, int row, CallbackVector result) {
    long value = arguments[0].bits(row);
    int digits = (Long.SIZE + 3 - Long.numberOfLeadingZeros(value | 1)) / 4;
    long text = result.reserve(digits);
    for (int i = digits - 1; i >= 0; i--, value >>>= 4) {
      Platform.putByte(null, text + i, (byte) (UPPER_CASE[(int) value & 15] >> Byte.SIZE));
    }
    result.setReserved(row, digits);
    return true;
  }

  /** It takes only whole pairs of digits. */
  public static boolean decode(CallbackVector[] arguments, int row, CallbackVector result) {
    long text = arguments[0].address(row);
    int length = arguments[0].length(row) / 2;
    long target = result.reserve(length);
    int all = 0;
    for (int i = 0; i < length; i++) {
      int value =
          VALUES[Utf8.at(text + 2L * i) & 0xFF] << 4 | VALUES[Utf8.at(text + 2L * i + 1) & 0xFF];
      Platform.putByte(null, target + i, (byte) value);
      all |= value;
    }
    result.setReserved(row, length);
    return all >= 0 && arguments[0].length(row) % 2 == 0;
  }

  private static short[] pairs(String digits) {
    short[] pairs = new short[256];
    for (int i = 0; i < pairs.length; i++) {
      pairs[i] = (short) (digits.charAt(i >> 4) | digits.charAt(i & 15) << Byte.SIZE);
    }
    return pairs;
  }
}
