package dev.bellows.scan;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file, read by ranges and from several threads. */
interface StoredFile {
  long length() throws IOException;

  byte[] read(long position, int length) throws IOException;

  /** One that the engine can open itself. */
  record Local(Path path) implements StoredFile {
    @Override
    public long length() throws IOException {
      return Files.size(path);
    }

    @Override
    public byte[] read(long position, int length) throws IOException {
      try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
        byte[] bytes = new byte[length];
        file.seek(position);
        file.readFully(bytes);
        return bytes;
      }
    }
  }
}
