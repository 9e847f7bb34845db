package dev.bellows.write;

import dev.bellows.pages.RowGroup;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Writes one file. It opens it only for its first row group, since a task may fill thousands at
 * once.
 */
final class ParquetFile {
  private static final int MOST_ROWS_BETWEEN_CHECKS = 1000;

  /** Open files share this much of the heap, as those of parquet-java do. */
  private static final double HEAP_SHARE = 0.95;

  private static final AtomicInteger OPEN_FILES = new AtomicInteger();

  record Format(
      StructType rowType,
      MessageType schema,
      Map<String, String> metadata,
      Calendars calendars,
      FileLayout layout,
      CodecFactory codecs,
      CompressionCodecName codec) {}

  private record Group(RowGroup pages, Consumer<InternalRow> shredder) {}

  private final ClosableOutput target;
  private final Format format;
  private @Nullable ParquetFileWriter file;
  private Group group;
  private long rows;
  private long nextCheck = 1;

  /** End it once, with {@link #finish} or {@link #abandon}. */
  ParquetFile(OutputFile target, Format format) {
    this.target = new ClosableOutput(target);
    this.format = format;
    group = newGroup();
    OPEN_FILES.incrementAndGet();
  }

  void write(InternalRow row) {
    group.shredder().accept(row);
    if (++rows == nextCheck) {
      checkSize();
    }
  }

  /** Those of the rows that are not in the file yet. */
  long bufferedBytes() {
    return group.pages().bytes();
  }

  ParquetMetadata finish() throws IOException {
    try {
      finishGroup();
      opened().end(format.metadata());
    } catch (IOException | RuntimeException | Error e) {
      Closeable unfinished = this::abandon;
      try (unfinished) {
        throw e;
      }
    }
    OPEN_FILES.decrementAndGet();
    return opened().getFooter();
  }

  /** Closes what was written, which the caller must delete. */
  void abandon() throws IOException {
    OPEN_FILES.decrementAndGet();
    target.close();
  }

  private ParquetFileWriter opened() throws IOException {
    if (file == null) {
      file =
          new ParquetFileWriter(
              target,
              format.schema(),
              ParquetFileWriter.Mode.CREATE,
              format.layout().rowGroupBytes(),
              ParquetWriter.MAX_PADDING_SIZE_DEFAULT,
              ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH,
              ParquetProperties.DEFAULT_STATISTICS_TRUNCATE_LENGTH,
              ParquetProperties.DEFAULT_PAGE_WRITE_CHECKSUM_ENABLED);
      file.start();
    }
    return file;
  }

  private void checkSize() {
    long bytes = bufferedBytes();
    try {
      long limit =
          Math.min(
              file == null ? format.layout().rowGroupBytes() : file.getNextRowGroupSize(),
              (long) (Runtime.getRuntime().maxMemory() * HEAP_SHARE / OPEN_FILES.get()));
      if (bytes >= limit) {
        finishGroup();
        group = newGroup();
      }
      long rowsLeft = rows * (limit - bytes) / Math.max(1, bytes);
      nextCheck = rows + Math.max(1, Math.min(MOST_ROWS_BETWEEN_CHECKS, rowsLeft / 2));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Group newGroup() {
    RowGroup pages =
        new RowGroup(format.schema(), format.codecs(), format.codec(), format.layout().pages());
    return new Group(
        pages,
        Shredder.ofRows(format.rowType(), format.schema(), pages.chunks(), format.calendars()));
  }

  private void finishGroup() throws IOException {
    group.pages().writeTo(opened(), rows);
    rows = 0;
  }
}
