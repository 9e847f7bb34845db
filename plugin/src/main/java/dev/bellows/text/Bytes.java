package dev.bellows.text;

import org.apache.spark.unsafe.Platform;

/** Searches of bytes, eight at a time. */
final class Bytes {
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private Bytes() {}

  /** The first place of either byte, or {@code to}. */
  static int find(byte[] bytes, int from, int to, byte one, byte other) {
    int at = from;
    for (int end = Math.min(to, bytes.length - Long.BYTES + 1); at < end; at += Long.BYTES) {
      long found = matches(word(bytes, at), one, other);
      if (found != 0) {
        return Math.min(at + first(found), to);
      }
    }
    while (at < to && bytes[at] != one && bytes[at] != other) {
      at++;
    }
    return Math.min(at, to);
  }

  static boolean isAscii(byte[] bytes, int from, int to) {
    long all = 0;
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      all |= word(bytes, at);
    }
    if (at <= bytes.length - Long.BYTES) {
      all |= word(bytes, at) & ~(-1L << (Byte.SIZE * (to - at)));
    } else {
      for (; at < to; at++) {
        all |= bytes[at];
      }
    }
    return (all & HIGH_BITS) == 0;
  }

  /** White space as {@link String#trim} sees it, which includes control characters. */
  static boolean isSpace(byte character) {
    return (character & 0xFF) <= ' ';
  }

  /** The access is unchecked. */
  private static long word(byte[] bytes, int at) {
    return Platform.getLong(bytes, Platform.BYTE_ARRAY_OFFSET + (long) at);
  }

  /** The lowest set bit is in the first byte that matches. Those above it mean nothing. */
  private static long matches(long word, byte one, byte other) {
    long a = word ^ ((one & 0xFF) * ONES);
    long b = word ^ ((other & 0xFF) * ONES);
    return (((a - ONES) & ~a) | ((b - ONES) & ~b)) & HIGH_BITS;
  }

  private static int first(long matches) {
    return Long.numberOfTrailingZeros(matches) >>> 3;
  }
}
