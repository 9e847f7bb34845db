package dev.bellows.scan;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.hadoop.HadoopInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.IOUtil;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.io.SeekableInputStream;

/** A data file, read through its table's {@code FileIO}, which holds the catalog's credentials. */
record IcebergFile(InputFile file) implements StoredFile {
  static StoredFile of(FileIO io, DataFile data) {
    InputFile file = io.newInputFile(data);
    if (!(file instanceof HadoopInputFile hadoop)) {
      return new IcebergFile(file);
    }
    return HadoopFile.isLocal(hadoop.getFileSystem().getUri())
        ? new StoredFile.Local(Path.of(hadoop.getPath().toUri().getPath()))
        : new HadoopFile(hadoop.getPath(), hadoop.getConf());
  }

  static ReaderSettings settings(FileIO io, DataFile data) {
    return io.newInputFile(data) instanceof HadoopInputFile hadoop
        ? ReaderSettings.ofIceberg(hadoop.getConf())
        : ReaderSettings.DEFAULTS;
  }

  @Override
  public long length() {
    return file.getLength();
  }

  @Override
  public byte[] read(long position, int length) throws IOException {
    byte[] bytes = new byte[length];
    try (SeekableInputStream stream = file.newStream()) {
      if (stream instanceof RangeReadable ranges) {
        ranges.readFully(position, bytes);
      } else {
        stream.seek(position);
        IOUtil.readFully(stream, bytes, 0, length);
      }
    }
    return bytes;
  }
}
