package dev.bellows.lake.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/** One Avro datum. Avro's own readers would allocate whatever a damaged length asks for. */
final class AvroInput {
  private final BinaryDecoder decoder;
  private final int size;
  private long items;

  AvroInput(byte[] bytes, int start) {
    size = bytes.length - start;
    decoder = DecoderFactory.get().binaryDecoder(bytes, start, size, null);
  }

  BinaryDecoder decoder() {
    return decoder;
  }

  byte[] bytes() throws IOException {
    return bytes(decoder.readLong());
  }

  byte[] bytes(long length) throws IOException {
    if (length < 0 || length > size) {
      throw new EOFException();
    }
    byte[] bytes = new byte[(int) length];
    decoder.readFixed(bytes);
    return bytes;
  }

  String text() throws IOException {
    return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes())).toString();
  }

  /** The number of items in the next block of an array or map; 0 at its end. */
  long block() throws IOException {
    long count = decoder.readLong();
    if (count < 0) {
      decoder.readLong();
      count = -count;
    }
    if (count < 0 || count > size - items) {
      throw new EOFException();
    }
    items += count;
    return count;
  }

  /** The position of a symbol or of a union's branch. */
  int choice(int choices) throws IOException {
    int position = decoder.readInt();
    if (position < 0 || position >= choices) {
      throw new IOException("it names choice " + position + " of " + choices);
    }
    return position;
  }
}
