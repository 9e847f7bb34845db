package dev.bellows.lake.decode;

import java.io.EOFException;
import java.io.IOException;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/** One Avro datum. Avro's own readers would allocate whatever a damaged length asks for. */
final class AvroInput {
  /** A null or an empty record takes no bytes, so there can be more items than bytes. */
  private static final int SPARE_ITEMS = 10_000;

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
    return Scalars.utf8(bytes());
  }

  /** The number of items in the next block of an array or map; 0 at its end. */
  long block() throws IOException {
    long count = decoder.readLong();
    if (count < 0) {
      decoder.readLong();
      count = -count;
    }
    if (count < 0 || count > (long) size + SPARE_ITEMS - items) {
      throw new EOFException();
    }
    items += count;
    return count;
  }

  /** The items left in a block, or in the next one, after one of these many has been read. */
  long next(long left) throws IOException {
    return left > 1 ? left - 1 : block();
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
