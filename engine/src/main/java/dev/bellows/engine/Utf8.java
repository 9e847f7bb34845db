package dev.bellows.engine;

import com.google.protobuf.UnsafeByteOperations;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.VarCharVector;

/** Checks a column of text. */
final class Utf8 {
  private static final long HIGH_BITS = 0x8080808080808080L;

  private Utf8() {}

  static boolean isValid(VarCharVector text) {
    int rows = text.getValueCount();
    int length = rows == 0 ? 0 : text.getEndOffset(rows - 1);
    ArrowBuf data = text.getDataBuffer();
    if (isAscii(data.memoryAddress(), length)) {
      return true;
    }
    // Valid as a whole, and no value starts in the middle of a character.
    for (int row = 0; row < rows; row++) {
      int start = text.getStartOffset(row);
      if (start < length && (data.getByte(start) & 0xC0) == 0x80) {
        return false;
      }
    }
    return UnsafeByteOperations.unsafeWrap(data.nioBuffer(0, length)).isValidUtf8();
  }

  private static boolean isAscii(long address, int length) {
    long bits = 0;
    int position = 0;
    for (; position + Long.BYTES <= length; position += Long.BYTES) {
      bits |= MemoryUtil.getLong(address + position);
    }
    for (; position < length; position++) {
      bits |= MemoryUtil.getByte(address + position);
    }
    return (bits & HIGH_BITS) == 0;
  }
}
