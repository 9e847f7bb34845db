package dev.bellows.write;

import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;
import org.apache.spark.unsafe.Platform;

/** Values one after another, as Parquet's plain encoding has them. */
final class Slices {
  private static final long BASE = Platform.BYTE_ARRAY_OFFSET;

  /** 2^64 over the golden ratio. */
  private static final long SPREAD = 0x9E3779B97F4A7C15L;

  private byte[] bytes = new byte[64];
  private int[] starts = new int[16];
  private int count;

  int count() {
    return count;
  }

  int size() {
    return starts[count];
  }

  /**
   * Adds a value of this length, and gives where in {@link #array} to put it. A whole word may be
   * written there.
   */
  int add(int length) {
    int start = starts[count];
    int end = Math.addExact(start, length);
    if (end + Long.BYTES > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(end + Long.BYTES, bytes.length + bytes.length / 2));
    }
    if (++count == starts.length) {
      starts = Arrays.copyOf(starts, 2 * count);
    }
    starts[count] = end;
    return start;
  }

  void add(Slices source, int index) {
    int length = source.length(index);
    int start = add(length);
    System.arraycopy(source.bytes, source.starts[index], bytes, start, length);
  }

  byte[] array() {
    return bytes;
  }

  /** Equal values of up to eight bytes have equal hashes, and only they do. */
  long hash(int index) {
    int at = starts[index];
    int end = starts[index + 1];
    long hash = 0;
    for (; at + Long.BYTES < end; at += Long.BYTES) {
      hash = Long.rotateLeft((hash ^ Platform.getLong(bytes, BASE + at)) * SPREAD, 29);
    }
    long last =
        Platform.getLong(bytes, BASE + at) & (-1L >>> (Byte.SIZE * (Long.BYTES - (end - at))));
    return (hash ^ last) * SPREAD;
  }

  /** Takes two values of equal {@link #hash}. */
  boolean matches(int index, Slices other, int otherIndex) {
    return length(index) == other.length(otherIndex)
        && (length(index) <= Long.BYTES
            || Arrays.equals(
                bytes,
                starts[index],
                starts[index + 1],
                other.bytes,
                other.starts[otherIndex],
                other.starts[otherIndex + 1]));
  }

  void keepFirst(int values) {
    count = values;
  }

  BytesInput toBytes() {
    return BytesInput.from(bytes, 0, size());
  }

  private int length(int index) {
    return starts[index + 1] - starts[index];
  }
}
