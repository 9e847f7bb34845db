package dev.bellows.lake.table;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.io.PositionOutputStream;

/**
 * A new local file that is on the disk, under its name, once it is closed. A catalog syncs its own
 * commit, which after a power cut would otherwise point to empty or absent files.
 */
final class DurableOutput extends PositionOutputStream {
  private static final int BUFFER_BYTES = 64 << 10;

  private final Path path;
  private final FileOutputStream file;
  private final OutputStream buffer;
  private long position;
  private boolean isClosed;

  DurableOutput(Path path) throws IOException {
    this.path = path.toAbsolutePath();
    createFolder(this.path.getParent());
    try {
      Files.createFile(path);
    } catch (FileAlreadyExistsException e) {
      throw new AlreadyExistsException(e, "File already exists: %s", path);
    }
    file = new FileOutputStream(path.toFile());
    buffer = new BufferedOutputStream(file, BUFFER_BYTES);
  }

  /** With those above it, each synced in its parent. */
  static void createFolder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      createFolder(folder.getParent());
      // Unlike createDirectory, it does not fail if another worker was first.
      Files.createDirectories(folder);
      sync(folder.getParent());
    }
  }

  @Override
  public long getPos() {
    return position;
  }

  @Override
  public void write(int value) throws IOException {
    buffer.write(value);
    position++;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    buffer.write(bytes, offset, length);
    position += length;
  }

  @Override
  public void flush() throws IOException {
    buffer.flush();
  }

  @Override
  public void close() throws IOException {
    if (!isClosed) {
      isClosed = true;
      try (file) {
        buffer.flush();
        file.getChannel().force(true);
      }
      sync(path.getParent());
    }
  }

  private static void sync(Path folder) throws IOException {
    try (FileChannel channel = FileChannel.open(folder, StandardOpenOption.READ)) {
      channel.force(true);
    }
  }
}
