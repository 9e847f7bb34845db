package dev.bellows.pages;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import org.apache.hadoop.io.compress.Compressor;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.codec.SnappyCompressor;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/**
 * Parquet's Snappy without its streams, which allocate and copy each page twice more. A result is
 * valid until the next.
 */
@SuppressWarnings("deprecation") // Spark 3.5's Parquet takes only the deprecated compressor.
final class SnappyPages extends CodecFactory.BytesCompressor {
  private Compressor snappy = new SnappyCompressor();
  private byte[] page = new byte[64 << 10];

  private final OutputStream input =
      new OutputStream() {
        @Override
        public void write(int value) {
          write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int from, int length) {
          snappy.setInput(bytes, from, length);
        }
      };

  @Override
  public BytesInput compress(BytesInput bytes) throws IOException {
    snappy.reset();
    bytes.writeAllTo(input);
    snappy.finish();
    int length = 0;
    while (!snappy.finished()) {
      if (length == page.length) {
        page = Arrays.copyOf(page, Math.addExact(length, length / 2));
      }
      length += snappy.compress(page, length, page.length - length);
    }
    return BytesInput.from(page, 0, length);
  }

  @Override
  public CompressionCodecName getCodecName() {
    return CompressionCodecName.SNAPPY;
  }

  @Override
  public void release() {
    snappy.end();
    // One that has ended would write to the memory that it freed.
    snappy = new SnappyCompressor();
  }
}
