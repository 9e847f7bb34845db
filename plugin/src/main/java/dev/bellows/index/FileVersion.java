package dev.bellows.index;

import java.io.Serializable;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * A file of a table, as it was when it was listed.
 *
 * @param path relative to the table, so that the index survives a move
 */
public record FileVersion(String path, long length, long modified) implements Serializable {
  public static FileVersion of(Path table, FileStatus file) {
    return of(table, file.getPath(), file.getLen(), file.getModificationTime());
  }

  static FileVersion of(Path table, Path file, long length, long modified) {
    String root = table + Path.SEPARATOR;
    String path = file.toString();
    return new FileVersion(
        path.startsWith(root) ? path.substring(root.length()) : path, length, modified);
  }
}
