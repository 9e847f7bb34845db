package dev.bellows.aggregate;

import dev.bellows.engine.CallbackVector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/** Builds one text or binary result after another. Its numbers are big-endian, as Java's are. */
final class Bytes {
  /** The engine takes no more for a whole vector. */
  private static final long MAX_BYTES = 128L << 20;

  private ByteBuffer buffer = ByteBuffer.allocate(1024);

  static long longAt(long address) {
    long number = Platform.getLong(null, address);
    return ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? number : Long.reverseBytes(number);
  }

  static int intAt(long address) {
    int number = Platform.getInt(null, address);
    return ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? number : Integer.reverseBytes(number);
  }

  /** Gives a buffer into which so many more bytes can be put. */
  ByteBuffer room(long bytes) {
    if (bytes > buffer.remaining()) {
      long needed = buffer.position() + bytes;
      if (needed > MAX_BYTES) {
        throw new IllegalStateException(
            "an aggregate's value is over " + (MAX_BYTES >> 20) + " MiB");
      }
      buffer =
          ByteBuffer.allocate((int) Math.max(needed, 2L * buffer.position())).put(buffer.flip());
    }
    return buffer;
  }

  /** The first two arguments are those of {@code Platform}. */
  void put(@Nullable Object base, long offset, int length) {
    int at = room(length).position();
    Platform.copyMemory(base, offset, buffer.array(), Platform.BYTE_ARRAY_OFFSET + at, length);
    buffer.position(at + length);
  }

  /** Starts the next result. */
  void moveTo(CallbackVector result, int row) {
    result.setBytes(row, buffer.array(), 0, buffer.position());
    buffer.clear();
  }
}
