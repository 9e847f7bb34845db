package dev.bellows.write;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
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

  private record RowGroup(
      ColumnChunkPageWriteStore pages, List<ColumnChunk> chunks, Consumer<InternalRow> shredder) {}

  private final String path;
  private final StructType rowType;
  private final WriteSupport.WriteContext header;
  private final FileLayout layout;
  private final CodecFactory codecs;
  private final CompressionCodecName codec;
  private final ParquetFileWriter file;
  private RowGroup group;
  private long rows;
  private long nextCheck = 1;
  private boolean failed;

  ParquetFile(String path, StructType rowType, TaskAttemptContext task) throws IOException {
    Configuration conf = task.getConfiguration();
    this.path = path;
    this.rowType = rowType;
    header = new ParquetWriteSupport().init(conf);
    layout = FileLayout.of(conf);
    codecs = new CodecFactory(conf, layout.pageBytes());
    codec = CodecConfig.from(task).getCodec();
    group = newGroup();
    file =
        new ParquetFileWriter(
            HadoopOutputFile.fromPath(new Path(path), conf),
            header.getSchema(),
            ParquetFileWriter.Mode.CREATE,
            layout.rowGroupBytes(),
            ParquetWriter.MAX_PADDING_SIZE_DEFAULT,
            null,
            ParquetProperties.builder().build());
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
    try (file) {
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
    long bytes = group.chunks().stream().mapToLong(ColumnChunk::bytes).sum();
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

  private RowGroup newGroup() {
    BytesInputCompressor compressor = codecs.getCompressor(codec);
    ColumnChunkPageWriteStore pages =
        new ColumnChunkPageWriteStore(
            compressor,
            header.getSchema(),
            HeapByteBufferAllocator.getInstance(),
            ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH);
    List<ColumnChunk> chunks =
        header.getSchema().getColumns().stream()
            .map(column -> new ColumnChunk(column, pages.getPageWriter(column), layout))
            .toList();
    return new RowGroup(pages, chunks, Shredder.ofRows(rowType, header.getSchema(), chunks));
  }

  private void finishGroup() throws IOException {
    if (rows > 0) {
      file.startBlock(rows);
      for (ColumnChunk chunk : group.chunks()) {
        chunk.finish();
      }
      group.pages().flushToFileWriter(file);
      file.endBlock();
    }
    group.pages().close();
    rows = 0;
  }
}
