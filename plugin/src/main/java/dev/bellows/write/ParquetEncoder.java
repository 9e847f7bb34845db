package dev.bellows.write;

import dev.bellows.pages.ChunkLayout;
import dev.bellows.pages.PageCompressor;
import dev.bellows.pages.ParquetFile;
import dev.bellows.pages.ParquetOutput;
import dev.bellows.pages.RowGroup;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** What all the files of one task share. The end of the task frees it. */
final class ParquetEncoder {
  /**
   * @param columns the place in a batch of each field of the row type
   * @param countsUncompressed whether the size of a row group is that before compression
   */
  record Format(
      StructType rowType,
      List<Integer> columns,
      MessageType schema,
      Map<String, String> metadata,
      Calendars calendars,
      long rowGroupBytes,
      boolean countsUncompressed,
      Function<ColumnDescriptor, ChunkLayout> layouts) {}

  private final Format format;
  private final PageCompressor compressor;
  private final BatchShredder shredder;
  private final SliceSize slices;
  private final WriteMemory memory;
  private @Nullable RowGroup spare;

  ParquetEncoder(Format format, PageCompressor compressor) {
    this.format = format;
    this.compressor = compressor;
    TaskContext task = TaskContext.get();
    WriteMemory reserved = new WriteMemory(task);
    task.addTaskCompletionListener(
        ended -> {
          reserved.releaseAll();
          compressor.close();
        });
    memory = reserved;
    shredder = new BatchShredder(format.rowType(), format.schema(), format.calendars());
    slices =
        new SliceSize(
            format.schema().getColumns().stream()
                .mapToInt(column -> format.layouts().apply(column).pages().pageBytes())
                .min()
                .orElse(0));
  }

  BatchFile newFile(ParquetOutput output) {
    return new BatchFile(new ParquetFile(output, format.schema(), format.rowGroupBytes()), this);
  }

  RowGroup newGroup() {
    RowGroup group = spare;
    spare = null;
    return group == null ? new RowGroup(format.schema(), compressor, format.layouts()) : group;
  }

  /** Keeps the buffers of a group that is in its file for the next group. */
  void recycle(RowGroup written) {
    written.restart();
    spare = written;
  }

  Format format() {
    return format;
  }

  BatchShredder shredder() {
    return shredder;
  }

  SliceSize slices() {
    return slices;
  }

  WriteMemory memory() {
    return memory;
  }
}
