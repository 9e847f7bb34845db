package dev.bellows.index;

import dev.bellows.columnar.BloomWords;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.zip.CRC32C;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * A file of Bloom filters of one size. Row {@code n} holds word {@code n} of every filter and a
 * checksum, so one read asks all filters for a key.
 *
 * @param files whose rows each filter holds. A large file has several filters.
 */
record Segment(String name, String column, int words, List<FileVersion> files)
    implements Serializable {
  static Segment write(
      FileSystem storage, Path folder, String column, List<FileVersion> files, List<long[]> filters)
      throws IOException {
    Segment segment =
        new Segment(
            UUID.randomUUID() + ".bloom", column, filters.get(0).length, List.copyOf(files));
    ByteBuffer row = ByteBuffer.allocate(segment.rowBytes());
    try (OutputStream out =
        new BufferedOutputStream(storage.create(new Path(folder, segment.name)))) {
      for (int word = 0; word < segment.words; word++) {
        row.clear();
        for (long[] filter : filters) {
          row.putLong(filter[word]);
        }
        out.write(row.putInt(segment.checksum(row, word)).array());
      }
    }
    return segment;
  }

  /** The files that may hold a key with one of these hashes. */
  Set<FileVersion> mayHold(FileSystem storage, Path folder, List<Long> hashes) throws IOException {
    Set<FileVersion> found = new HashSet<>();
    try (FSDataInputStream in = storage.open(new Path(folder, name))) {
      for (long hash : hashes) {
        ByteBuffer row = row(in, BloomWords.position(hash, words));
        for (FileVersion file : files) {
          if (BloomWords.mayHold(row.getLong(), hash)) {
            found.add(file);
          }
        }
      }
    }
    return found;
  }

  /** Reads all of it. */
  void verify(FileSystem storage, Path folder) throws IOException {
    ByteBuffer row = ByteBuffer.allocate(rowBytes());
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(storage.open(new Path(folder, name))))) {
      for (int word = 0; word < words; word++) {
        in.readFully(row.array());
        check(row, word);
      }
    }
  }

  private ByteBuffer row(FSDataInputStream in, int word) throws IOException {
    ByteBuffer row = ByteBuffer.allocate(rowBytes());
    in.readFully((long) word * rowBytes(), row.array());
    check(row, word);
    return row;
  }

  private void check(ByteBuffer row, int word) throws IOException {
    if (row.getInt(rowBytes() - Integer.BYTES) != checksum(row, word)) {
      throw new IOException(name + " does not match its checksum");
    }
  }

  private int rowBytes() {
    return files.size() * Long.BYTES + Integer.BYTES;
  }

  /** It covers the row's place too, so that a row from elsewhere does not pass. */
  private int checksum(ByteBuffer row, int word) {
    CRC32C checksum = new CRC32C();
    checksum.update(row.array(), row.arrayOffset(), rowBytes() - Integer.BYTES);
    return (int) checksum.getValue() ^ (31 * name.hashCode() + word);
  }
}
