package dev.bellows.write;

import dev.bellows.interop.Shim;
import dev.bellows.pages.RowGroup;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.codec.CodecConfig;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopOutputFile;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.execution.datasources.parquet.ParquetWriteSupport;
import org.apache.spark.sql.types.StructType;

/** Writes one file, with the schema and metadata that Spark's own writer gives it. */
@SuppressWarnings("deprecation") // CodecFactory names a deprecated type as the one that it returns.
final class ParquetFile extends OutputWriter {
  private static final int MOST_ROWS_BETWEEN_CHECKS = 1000;

  /** Open files share this much of the heap, as those of parquet-java do. */
  private static final double HEAP_SHARE = 0.95;

  private static final AtomicInteger OPEN_FILES = new AtomicInteger();

  private record Group(RowGroup pages, Consumer<InternalRow> shredder) {}

  private final String path;
  private final StructType rowType;
  private final WriteSupport.WriteContext header;
  private final FileLayout layout;
  private final CodecFactory codecs;
  private final CompressionCodecName codec;
  private final ParquetFileWriter file;
  private Group group;
  private long rows;
  private long nextCheck = 1;
  private boolean failed;

  ParquetFile(String path, StructType rowType, TaskAttemptContext task) throws IOException {
    Configuration conf = task.getConfiguration();
    this.path = path;
    this.rowType = rowType;
    header = new ParquetWriteSupport().init(conf);
    layout = FileLayout.of(conf);
    codecs = new CodecFactory(conf, layout.pages().pageBytes());
    codec = CodecConfig.from(task).getCodec();
    group = newGroup();
    file =
        new ParquetFileWriter(
            HadoopOutputFile.fromPath(new Path(path), conf),
            header.getSchema(),
            ParquetFileWriter.Mode.CREATE,
            layout.rowGroupBytes(),
            ParquetWriter.MAX_PADDING_SIZE_DEFAULT,
            ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH,
            ParquetProperties.DEFAULT_STATISTICS_TRUNCATE_LENGTH,
            ParquetProperties.DEFAULT_PAGE_WRITE_CHECKSUM_ENABLED);
    file.start();
    OPEN_FILES.incrementAndGet();
  }

  @Override
  public String path() {
    return path;
  }

  @Override
  public void write(InternalRow row) {
    failed = true;
    group.shredder().accept(row);
    if (++rows == nextCheck) {
      checkSize();
    }
    failed = false;
  }

  /** Spark closes the file of a failed task too, before it deletes it. */
  @Override
  public void close() {
    Closeable stream = Shim.stream(file);
    try (stream) {
      if (!failed) {
        finishGroup();
        file.end(header.getExtraMetaData());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      OPEN_FILES.decrementAndGet();
      codecs.release();
    }
  }

  private void checkSize() {
    long bytes = group.pages().bytes();
    try {
      long limit =
          Math.min(
              file.getNextRowGroupSize(),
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
    RowGroup pages = new RowGroup(header.getSchema(), codecs, codec, layout.pages());
    return new Group(pages, Shredder.ofRows(rowType, header.getSchema(), pages.chunks()));
  }

  private void finishGroup() throws IOException {
    group.pages().writeTo(file, rows);
    rows = 0;
  }
}
