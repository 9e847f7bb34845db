package dev.bellows.lake.write;

import java.io.BufferedOutputStream;
import java.io.IOException;
import org.apache.iceberg.io.OutputFile;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.PositionOutputStream;

/** A new file of Iceberg's, as Parquet wants it. */
final class ParquetOutput implements org.apache.parquet.io.OutputFile {
  private final OutputFile file;
  private long length;

  ParquetOutput(OutputFile file) {
    this.file = file;
  }

  long length() {
    return length;
  }

  @Override
  public PositionOutputStream create(long blockSize) {
    return new DelegatingPositionOutputStream(new BufferedOutputStream(file.create(), 1 << 16)) {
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
    throw new UnsupportedOperationException("ingest never overwrites a file");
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
