package dev.bellows.pages;

import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;

/** The compressed pages of some rows, on the heap until they are written to a file. */
public final class RowGroup {
  private final ColumnChunkPageWriteStore pages;
  private final List<ColumnChunk> chunks;

  public RowGroup(
      MessageType schema, CodecFactory codecs, CompressionCodecName codec, PageLayout layout) {
    this(schema, codecs, codec, column -> new ChunkLayout(layout, false, true, null));
  }

  @SuppressWarnings("deprecation") // Spark 3.5's Parquet has only this constructor.
  public RowGroup(
      MessageType schema,
      CodecFactory codecs,
      CompressionCodecName codec,
      Function<ColumnDescriptor, ChunkLayout> layouts) {
    pages =
        new ColumnChunkPageWriteStore(
            codecs.getCompressor(codec),
            schema,
            HeapByteBufferAllocator.getInstance(),
            ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH);
    chunks =
        schema.getColumns().stream()
            .map(
                column ->
                    new ColumnChunk(column, pages.getPageWriter(column), layouts.apply(column)))
            .toList();
  }

  /** One for each stored column, in the order of the schema. */
  public List<ColumnChunk> chunks() {
    return chunks;
  }

  public long bytes() {
    return chunks.stream().mapToLong(ColumnChunk::bytes).sum();
  }

  public long uncompressedBytes() {
    return chunks.stream().mapToLong(ColumnChunk::uncompressedBytes).sum();
  }

  /** Call it once. Without rows it writes nothing. */
  public void writeTo(ParquetFileWriter file, long rows) throws IOException {
    if (rows > 0) {
      file.startBlock(rows);
      for (ColumnChunk chunk : chunks) {
        chunk.finish(pages);
      }
      pages.flushToFileWriter(file);
      file.endBlock();
    }
  }
}
