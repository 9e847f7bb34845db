package dev.bellows.scan;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.functional.FutureIO;
import org.jspecify.annotations.Nullable;

/** A file on any of Hadoop's file systems, read with the job's own settings and credentials. */
final class HadoopFile implements StoredFile {
  private final Path path;
  private final Configuration conf;
  private @Nullable FileSystem system;
  private @Nullable FileStatus status;

  HadoopFile(Path path, Configuration conf) {
    this.path = path;
    this.conf = conf;
  }

  static boolean isLocal(URI file) {
    return "file".equals(file.getScheme());
  }

  @Override
  public long length() throws IOException {
    return status().getLen();
  }

  // The status saves a request, and lets an object store notice that the file was replaced.
  @Override
  public byte[] read(long position, int length) throws IOException {
    try (FSDataInputStream stream =
        FutureIO.awaitFuture(
            system()
                .openFile(path)
                .withFileStatus(status())
                .opt("fs.option.openfile.read.policy", "random")
                .build())) {
      byte[] bytes = new byte[length];
      stream.readFully(position, bytes);
      return bytes;
    }
  }

  private synchronized FileSystem system() throws IOException {
    if (system == null) {
      system = path.getFileSystem(conf);
    }
    return system;
  }

  private synchronized FileStatus status() throws IOException {
    if (status == null) {
      status = system().getFileStatus(path);
    }
    return status;
  }
}
