package dev.bellows.pages;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Supplier;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/** A stream to a new file, as Parquet wants it. */
public final class ParquetOutput implements OutputFile {
  private final Supplier<OutputStream> file;
  private long length;

  public ParquetOutput(Supplier<OutputStream> file) {
    this.file = file;
  }

  public long length() {
    return length;
  }

  @Override
  public PositionOutputStream create(long blockSize) {
    return new DelegatingPositionOutputStream(new BufferedOutputStream(file.get(), 1 << 16)) {
      @Override
      public long getPos() {
        return length;
      }

      @Override
      public void write(int value) throws IOException {
        super.write(value);
        length++;
      }

      @Override
      public void write(byte[] bytes) throws IOException {
        write(bytes, 0, bytes.length);
      }

      @Override
      public void write(byte[] bytes, int from, int count) throws IOException {
        super.write(bytes, from, count);
        length += count;
      }
    };
  }

  @Override
  public PositionOutputStream createOrOverwrite(long blockSize) {
    throw new UnsupportedOperationException("Bellows never overwrites a file");
  }

  @Override
  public boolean supportsBlockSize() {
    return false;
  }

  @Override
  public long defaultBlockSize() {
    return 0;
  }
}
