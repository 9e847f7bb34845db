package dev.bellows.insight.log;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** The lines of a stream, as bytes in one buffer, so that a damaged line costs only itself. */
final class Lines {
  static final int MAX_BYTES = 128 << 20;

  /** A codec that meets damage loses what it had decoded in the same call. */
  private static final int READ_BYTES = 1 << 15;

  private static final int HEAD_BYTES = 1 << 14;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;

  private final InputStream in;
  private byte[] buffer = new byte[4 * READ_BYTES];
  private int start;
  private int end = -1;
  private int filled;
  private boolean tooLong;

  Lines(InputStream in) {
    this.in = in;
  }

  /** The first bytes of the stream, before any line is taken. */
  byte[] head() throws IOException {
    filled = in.readNBytes(buffer, 0, HEAD_BYTES);
    return Arrays.copyOf(buffer, filled);
  }

  /** Moves to the next line, if there is one. */
  boolean next() throws IOException {
    start = Math.min(end + 1, filled);
    tooLong = false;
    end = newlineFrom(start);
    while (end == filled) {
      makeRoom();
      int searched = filled;
      int read = in.read(buffer, filled, Math.min(READ_BYTES, buffer.length - filled));
      if (read < 0) {
        end = filled;
        return tooLong || end > start;
      }
      filled += read;
      end = newlineFrom(searched);
    }
    return true;
  }

  /** Whether the line was over {@link #MAX_BYTES}, in which case its bytes are not kept. */
  boolean isTooLong() {
    return tooLong;
  }

  JsonParser parser(JsonFactory json) throws IOException {
    return json.createParser(buffer, start, end - start);
  }

  private void makeRoom() {
    if (filled < buffer.length) {
      return;
    }
    if (start > 0) {
      System.arraycopy(buffer, start, buffer, 0, filled - start);
      filled -= start;
      start = 0;
    } else if (buffer.length < MAX_BYTES) {
      buffer = Arrays.copyOf(buffer, 2 * buffer.length);
    } else {
      tooLong = true;
      filled = 0;
    }
  }

  /** Looks at eight bytes at a time. Gives {@code filled} if there is no newline. */
  private int newlineFrom(int from) {
    int at = from;
    for (; at + Long.BYTES <= filled; at += Long.BYTES) {
      long word = (long) WORDS.get(buffer, at) ^ (ONES * '\n');
      long zeros = (word - ONES) & ~word & (ONES << 7);
      if (zeros != 0) {
        return at + Long.numberOfTrailingZeros(zeros) / Byte.SIZE;
      }
    }
    while (at < filled && buffer[at] != '\n') {
      at++;
    }
    return at;
  }
}
