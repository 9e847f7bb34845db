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
    createFolders(this.path);
    try {
      Files.createFile(path);
    } catch (FileAlreadyExistsException e) {
      throw new AlreadyExistsException(e, "File already exists: %s", path);
    }
    file = new FileOutputStream(path.toFile());
    buffer = new BufferedOutputStream(file, BUFFER_BYTES);
  }

  /** Those above an absolute path, each synced in its parent. */
  static void createFolders(Path path) throws IOException {
    Path folder = path.getParent();
    if (folder != null && !Files.isDirectory(folder)) {
      createFolders(folder);
      // Unlike createDirectory, it does not fail if another worker was first.
      Files.createDirectories(folder);
      syncName(folder);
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
      syncName(path);
    }
  }

  private static void syncName(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path.getParent(), StandardOpenOption.READ)) {
      channel.force(true);
    }
  }
}
