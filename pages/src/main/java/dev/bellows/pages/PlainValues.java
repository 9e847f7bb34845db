package dev.bellows.pages;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Values one after another, as both Parquet's plain encoding and Spark's cache have them. */
public final class PlainValues {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** 2^64 over the golden ratio. */
  private static final long SPREAD = 0x9E3779B97F4A7C15L;

  private byte[] bytes = new byte[64];
  private int[] starts = new int[16];
  private int count;

  public int count() {
    return count;
  }

  public int size() {
    return starts[count];
  }

  /** Adds a value that starts with this word's bytes, and gives its place in {@link #array}. */
  public int add(int length, long firstWord) {
    int start = starts[count];
    int end = Math.addExact(start, length);
    if (end + Long.BYTES > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(end + Long.BYTES, bytes.length + bytes.length / 2));
    }
    if (++count == starts.length) {
      starts = Arrays.copyOf(starts, 2 * count);
    }
    starts[count] = end;
    WORDS.set(bytes, start, firstWord);
    return start;
  }

  /** Adds a length, and gives the place in {@link #array} for that many bytes after it. */
  public int addText(int length) {
    return add(Integer.BYTES + length, length) + Integer.BYTES;
  }

  void add(PlainValues source, int index) {
    int length = source.length(index);
    int start = add(length, 0);
    System.arraycopy(source.bytes, source.starts[index], bytes, start, length);
  }

  public byte[] array() {
    return bytes;
  }

  public int start(int index) {
    return starts[index];
  }

  public int length(int index) {
    return starts[index + 1] - starts[index];
  }

  /** A value of up to eight bytes as a signed number. */
  public long number(int index) {
    int spare = Byte.SIZE * (Long.BYTES - length(index));
    return word(starts[index]) << spare >> spare;
  }

  public void copy(int index, ByteBuffer target) {
    target.put(bytes, starts[index], length(index));
  }

  /** Equal values of up to eight bytes have equal hashes, and only they do. */
  long hash(int index) {
    int at = starts[index];
    int end = starts[index + 1];
    long hash = 0;
    for (; at + Long.BYTES < end; at += Long.BYTES) {
      hash = Long.rotateLeft((hash ^ word(at)) * SPREAD, 29);
    }
    long last = word(at) & (-1L >>> (Byte.SIZE * (Long.BYTES - (end - at))));
    return (hash ^ last) * SPREAD;
  }

  public boolean matches(int index, PlainValues other, int otherIndex) {
    int length = length(index);
    if (length != other.length(otherIndex)) {
      return false;
    }
    return length <= Long.BYTES
        ? number(index) == other.number(otherIndex)
        : Arrays.equals(
            bytes,
            starts[index],
            starts[index + 1],
            other.bytes,
            other.starts[otherIndex],
            other.starts[otherIndex + 1]);
  }

  public void keepFirst(int values) {
    count = values;
  }

  private long word(int at) {
    return (long) WORDS.get(bytes, at);
  }
}
