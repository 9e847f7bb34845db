package dev.bellows.kernel;

import dev.bellows.interop.TypeShim;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Searches and measures valid UTF-8 outside the heap, a word at a time. Positions are addresses.
 */
public final class Utf8 {
  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final long LOW_BITS = 0x0101010101010101L;

  private Utf8() {}

  public static byte at(long address) {
    return Platform.getByte(null, address);
  }

  /** Of the character that starts with this byte. */
  public static int width(byte first) {
    return first >= 0 ? 1 : Integer.numberOfLeadingZeros(~first << 24);
  }

  public static boolean isContinuation(byte value) {
    return (value & 0xC0) == 0x80;
  }

  public static int codePoint(long address) {
    return codePoint(null, address);
  }

  public static int codePoint(byte[] text, int position) {
    return codePoint((Object) text, Platform.BYTE_ARRAY_OFFSET + (long) position);
  }

  private static int codePoint(@Nullable Object base, long offset) {
    byte first = Platform.getByte(base, offset);
    int width = width(first);
    int value = width == 1 ? first : first & (0x7F >> width);
    for (int i = 1; i < width; i++) {
      value = value << 6 | (Platform.getByte(base, offset + i) & 0x3F);
    }
    return value;
  }

  /** Of any bytes, on the heap too. */
  public static boolean isValid(UTF8String text) {
    long from = text.getBaseOffset();
    return isAscii(text.getBaseObject(), from, from + text.numBytes()) || TypeShim.isValid(text);
  }

  public static boolean isAscii(long from, long to) {
    return isAscii(null, from, to);
  }

  private static boolean isAscii(@Nullable Object base, long from, long to) {
    long bits = 0;
    long at = from;
    for (; at + Long.BYTES <= to; at += Long.BYTES) {
      bits |= Platform.getLong(base, at);
    }
    for (; at < to; at++) {
      bits |= Platform.getByte(base, at);
    }
    return (bits & HIGH_BITS) == 0;
  }

  /** The number of code points. */
  public static int count(long from, long to) {
    int count = 0;
    long at = from;
    for (; at + Long.BYTES <= to; at += Long.BYTES) {
      count += starts(Platform.getLong(null, at));
    }
    for (; at < to; at++) {
      count += isContinuation(at(at)) ? 0 : 1;
    }
    return count;
  }

  /** The position after so many code points, or the end. */
  public static long skip(long from, long to, long count) {
    if (count >= to - from) {
      return to;
    }
    long left = count;
    long at = from;
    for (; left >= Long.BYTES && at + Long.BYTES <= to; at += Long.BYTES) {
      left -= starts(Platform.getLong(null, at));
    }
    for (; at < to && (isContinuation(at(at)) || left-- > 0); ) {
      at++;
    }
    return at;
  }

  /** Where the first occurrence of some bytes, one at least, starts. It is -1 if there is none. */
  public static long find(long from, long to, long wanted, int length) {
    long first = (at(wanted) & 0xFF) * LOW_BITS;
    long last = (at(wanted + length - 1) & 0xFF) * LOW_BITS;
    long starts = to - length + 1;
    long at = from;
    for (; at + Long.BYTES <= starts; at += Long.BYTES) {
      long differences =
          (Platform.getLong(null, at) ^ first) | (Platform.getLong(null, at + length - 1) ^ last);
      // The engine runs only on little-endian processors.
      for (long zeros = (differences - LOW_BITS) & ~differences & HIGH_BITS;
          zeros != 0;
          zeros &= zeros - 1) {
        long candidate = at + Long.numberOfTrailingZeros(zeros) / Byte.SIZE;
        if (equal(candidate, wanted, length)) {
          return candidate;
        }
      }
    }
    for (; at < starts; at++) {
      if (at(at) == (byte) first && equal(at, wanted, length)) {
        return at;
      }
    }
    return -1;
  }

  public static long findLast(long from, long to, long wanted, int length) {
    byte first = at(wanted);
    for (long at = to - length; at >= from; at--) {
      if (at(at) == first && equal(at, wanted, length)) {
        return at;
      }
    }
    return -1;
  }

  /** Gives the position after the copy. */
  public static long copy(long from, long target, int length) {
    if (length > 4 * Long.BYTES) {
      Platform.copyMemory(null, from, null, target, length);
    } else if (length >= Long.BYTES) {
      for (int i = 0; i < length - Long.BYTES; i += Long.BYTES) {
        Platform.putLong(null, target + i, Platform.getLong(null, from + i));
      }
      int last = length - Long.BYTES;
      Platform.putLong(null, target + last, Platform.getLong(null, from + last));
    } else {
      for (int i = 0; i < length; i++) {
        Platform.putByte(null, target + i, at(from + i));
      }
    }
    return target + length;
  }

  private static boolean equal(long one, long other, int length) {
    for (int i = 0; i < length; i++) {
      if (at(one + i) != at(other + i)) {
        return false;
      }
    }
    return true;
  }

  /** How many of a word's bytes start a character. */
  private static int starts(long word) {
    return Long.BYTES - Long.bitCount(word & ~(word << 1) & HIGH_BITS);
  }
}
