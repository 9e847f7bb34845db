package dev.bellows.kernel;

import dev.bellows.engine.CallbackVector;
import java.util.Arrays;
import org.apache.spark.unsafe.Platform;

/** A buffer on the heap that a kernel uses again for each row. */
public final class Bytes {
  /** So many bytes past the end may be read, as by one who reads words. They hold anything. */
  public static final int SLACK = 16;

  private byte[] array = new byte[256];
  private int length;

  /** Holds a copy of one row's text or binary, and gives the array that has it from 0. */
  public byte[] load(CallbackVector vector, int row) {
    clear();
    append(vector.address(row), vector.length(row));
    return array;
  }

  /** It is another one after the buffer has grown. */
  public byte[] array() {
    return array;
  }

  public int length() {
    return length;
  }

  public void clear() {
    length = 0;
  }

  /** Drops the bytes after the first so many. */
  public void truncate(int kept) {
    length = kept;
  }

  /** Adds so many bytes for the caller to set, and tells where they start. */
  public int extend(int count) {
    int start = length;
    if (count > array.length - SLACK - start) {
      int needed = Math.addExact(Math.addExact(start, count), SLACK);
      array = Arrays.copyOf(array, Math.max(needed, 2 * array.length));
    }
    length += count;
    return start;
  }

  public void append(byte value) {
    int at = extend(1);
    array[at] = value;
  }

  public void append(byte[] bytes) {
    append(bytes, 0, bytes.length);
  }

  public void append(byte[] bytes, int from, int count) {
    int at = extend(count);
    System.arraycopy(bytes, from, array, at, count);
  }

  /** From outside the heap. */
  public void append(long address, int count) {
    int at = extend(count);
    Platform.copyMemory(null, address, array, Platform.BYTE_ARRAY_OFFSET + (long) at, count);
  }

  public void writeTo(CallbackVector result, int row) {
    result.setBytes(row, array, 0, length);
  }
}
