package dev.bellows.text;

import dev.bellows.columnar.Batch;
import java.io.IOException;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.StructFilters;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** Reads the splits of one scan. Each task has a copy of its own. */
final class TextReader implements Serializable {
  private static final long serialVersionUID = 1L;

  private final TextFormat format;
  private final Filter[] filters;
  private final DataType[] partitionTypes;
  private final boolean ignoresCorruptFiles;

  // Generated code, which is not made again for each of many small files.
  private transient @Nullable RowFilter filter;

  TextReader(
      TextFormat format, List<Filter> pushed, StructType partition, boolean ignoresCorruptFiles) {
    this.format = format;
    this.ignoresCorruptFiles = ignoresCorruptFiles;
    filters = StructFilters.pushedFilters(pushed.toArray(Filter[]::new), format.schemas().parsed());
    partitionTypes =
        Stream.of(partition.fields()).map(field -> field.dataType()).toArray(DataType[]::new);
  }

  /** The required columns, and then the partition's. */
  Iterator<Batch> read(PartitionedFile file, Configuration hadoop) {
    Lines lines = lines(file, hadoop);
    TaskContext task = TaskContext.get();
    if (task != null) {
      task.addTaskCompletionListener((TaskCompletionListener) ended -> lines.close());
    }
    Schemas schemas = format.schemas();
    if (filter == null) {
      filter = new RowFilter(format.filters(List.of(filters)), schemas.parsed());
    }
    return new LineBatches(
        lines,
        format.open(file, lines, filter),
        schemas,
        List.of(partitionTypes),
        file.partitionValues());
  }

  private Lines lines(PartitionedFile file, Configuration hadoop) {
    Path path = file.toPath();
    // How much of a corrupt file is read depends on the sizes of the reads.
    if (ignoresCorruptFiles
        || format.lineSeparator().isDefined()
        || !PlainLines.canRead(path, hadoop)) {
      return new HadoopLines(file, format.lineSeparator(), hadoop);
    }
    try {
      return new PlainLines(path.getFileSystem(hadoop).open(path), file.start(), file.length());
    } catch (IOException e) {
      Platform.throwException(e);
      throw new AssertionError(e);
    }
  }
}
