package dev.bellows.columnar;

import org.apache.arrow.memory.ArrowBuf;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * The start of one buffer, on the heap or off it. Access is unchecked.
 *
 * @param base the array, or null off the heap
 */
public record Region(@Nullable Object base, long address) {
  /** Stands for a buffer that a column does not have. */
  static final Region NONE = new Region(null, 0);

  static Region of(byte[] bytes) {
    return new Region(bytes, Platform.BYTE_ARRAY_OFFSET);
  }

  static Region of(ArrowBuf buffer) {
    return new Region(null, buffer.memoryAddress());
  }

  boolean bit(int index) {
    return (Platform.getByte(base, address + (index >>> 3)) >> (index & 7) & 1) != 0;
  }

  void setBit(int index, boolean value) {
    long at = address + (index >>> 3);
    int mask = 1 << (index & 7);
    int others = Platform.getByte(base, at) & ~mask;
    Platform.putByte(base, at, (byte) (value ? others | mask : others));
  }

  byte byteAt(int index) {
    return Platform.getByte(base, address + index);
  }

  short shortAt(int index) {
    return Platform.getShort(base, address + 2L * index);
  }

  int intAt(int index) {
    return Platform.getInt(base, address + 4L * index);
  }

  long longAt(long index) {
    return Platform.getLong(base, address + 8L * index);
  }

  void setByte(int index, byte value) {
    Platform.putByte(base, address + index, value);
  }

  void setShort(int index, short value) {
    Platform.putShort(base, address + 2L * index, value);
  }

  void setInt(int index, int value) {
    Platform.putInt(base, address + 4L * index, value);
  }

  void setLong(long index, long value) {
    Platform.putLong(base, address + 8L * index, value);
  }
}
