package dev.bellows.index;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.UUID;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * What an index holds. It is stored as JSON in gzip, whose checksum shows any damage.
 *
 * @param caseSensitive how the columns' names were matched with those in the files
 */
record Manifest(int version, boolean caseSensitive, List<Column> columns, List<Segment> segments) {
  static final int VERSION = 1;
  static final String FILE = "manifest.json.gz";

  /** Spark lists no folder that starts with an underscore. */
  private static final String FOLDER = "_bellows_index";

  private static final ObjectMapper JSON = new ObjectMapper();

  /** {@code type} is Spark's JSON for it. A hash depends on the type. */
  record Column(String name, String type) {}

  static Path folder(Path table) {
    return new Path(table, FOLDER);
  }

  static Manifest read(FileSystem files, Path table) throws IOException {
    try (InputStream stored = files.open(new Path(folder(table), FILE));
        InputStream json = new GZIPInputStream(stored)) {
      JsonNode manifest = JSON.readTree(json.readAllBytes());
      if (manifest.path("version").asInt() != VERSION) {
        throw new IOException(
            "its format is version %s, and this Bellows reads version %d"
                .formatted(manifest.path("version"), VERSION));
      }
      return JSON.treeToValue(manifest, Manifest.class);
    }
  }

  /** A reader sees the old manifest, none, or the new one. */
  void write(FileSystem files, Path table) throws IOException {
    Path target = new Path(folder(table), FILE);
    Path draft = target.suffix("." + UUID.randomUUID());
    try (OutputStream json = new GZIPOutputStream(files.create(draft))) {
      JSON.writeValue(json, this);
    }
    files.delete(target, false);
    if (!files.rename(draft, target)) {
      throw new IOException("cannot rename " + draft + " to " + target);
    }
  }
}
