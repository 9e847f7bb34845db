package dev.bellows.index;

import dev.bellows.columnar.BloomWords;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Turns one task's hashes into segments, in bounded memory. */
final class SegmentWriter {
  private static final int MAX_FILTER_KEYS = 1 << 20;
  private static final long MAX_PENDING_WORDS = 4 << 20;

  private record Kind(String column, int words) {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Filter(FileVersion file, long[] words) {}

  private final FileSystem storage;
  private final Path table;
  private final List<String> columns;
  private final long[][] hashes;
  private final Map<Kind, List<Filter>> pending = new LinkedHashMap<>();
  private final List<Segment> written = new ArrayList<>();
  private long pendingWords;

  SegmentWriter(FileSystem storage, Path table, List<String> columns) {
    this.storage = storage;
    this.table = table;
    this.columns = columns;
    hashes = new long[columns.size()][MAX_FILTER_KEYS];
  }

  /**
   * Each row has its file's URI, length and time in milliseconds, and then a hash for each column.
   */
  List<Segment> write(Iterator<InternalRow> rows) throws IOException {
    UTF8String uri = null;
    FileVersion file = null;
    int count = 0;
    while (rows.hasNext()) {
      InternalRow row = rows.next();
      if (count == MAX_FILTER_KEYS || !row.getUTF8String(0).equals(uri)) {
        addFilters(file, count);
        uri = row.getUTF8String(0).copy();
        file =
            FileVersion.of(
                table, new Path(URI.create(uri.toString())), row.getLong(1), row.getLong(2));
        count = 0;
      }
      for (int column = 0; column < hashes.length; column++) {
        hashes[column][count] = row.getLong(3 + column);
      }
      count++;
    }
    addFilters(file, count);
    flush();
    return written;
  }

  private void addFilters(@Nullable FileVersion file, int count) throws IOException {
    if (file == null) {
      return;
    }
    for (int column = 0; column < hashes.length; column++) {
      long[] words = filter(hashes[column], count, count);
      words =
          filter(
              hashes[column],
              count,
              Math.min(count, (long) (1.1 * BloomWords.distinct(words)) + 1));
      pending
          .computeIfAbsent(new Kind(columns.get(column), words.length), kind -> new ArrayList<>())
          .add(new Filter(file, words));
      pendingWords += words.length;
    }
    if (pendingWords >= MAX_PENDING_WORDS) {
      flush();
    }
  }

  private static long[] filter(long[] hashes, int count, long distinct) {
    long[] words = new long[BloomWords.count(distinct)];
    for (int i = 0; i < count; i++) {
      BloomWords.add(words, hashes[i]);
    }
    return words;
  }

  private void flush() throws IOException {
    for (Map.Entry<Kind, List<Filter>> kind : pending.entrySet()) {
      List<Filter> filters = kind.getValue();
      written.add(
          Segment.write(
              storage,
              Manifest.folder(table),
              kind.getKey().column(),
              filters.stream().map(Filter::file).toList(),
              filters.stream().map(Filter::words).toList()));
    }
    pending.clear();
    pendingWords = 0;
  }
}
