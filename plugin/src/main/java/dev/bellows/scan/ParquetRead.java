package dev.bellows.scan;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Input;
import dev.bellows.engine.plan.ParquetSplit;
import dev.bellows.engine.plan.UnsupportedPlanException;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** A task's side of a scan: reads footers, and finds the rows and columns that Spark would read. */
public record ParquetRead(
    StructType dataColumns,
    StructType partitionColumns,
    boolean caseSensitive,
    String calendarMode,
    String int96CalendarMode)
    implements Serializable {

  /** The engine finds rows and files by these, and a stored column would hide them. */
  private static final List<String> RESERVED_NAMES = List.of("file_row_number", "file_index");

  public static ParquetRead of(FileSourceScanExec scan) {
    ParquetOptions options = new ParquetOptions(scan.relation().options(), scan.conf());
    return new ParquetRead(
        scan.requiredSchema(),
        scan.relation().partitionSchema(),
        scan.conf().caseSensitiveAnalysis(),
        options.datetimeRebaseModeInRead(),
        options.int96RebaseModeInRead());
  }

  /** Throws {@link UnsupportedPlanException} for a file that only Spark can read, or refuse. */
  public Input.Parquet open(List<FileSlice> slices) {
    List<ParquetSplit> splits = new ArrayList<>();
    for (FileSlice slice : slices) {
      if (!isLocal(slice.file())) {
        throw new UnsupportedPlanException("the file system " + slice.file().getScheme());
      }
      ParquetMetadata footer = footer(slice);
      if (footer.getBlocks().stream().anyMatch(group -> group.getRowCount() > 0)) {
        splits.add(split(slice, footer));
      }
    }
    return new Input.Parquet(splits);
  }

  static boolean isLocal(URI file) {
    return "file".equals(file.getScheme());
  }

  private static ParquetMetadata footer(FileSlice slice) {
    ParquetReadOptions options =
        ParquetReadOptions.builder(new PlainParquetConfiguration())
            .withRange(slice.start(), slice.start() + slice.length())
            .build();
    try {
      LocalInputFile file = new LocalInputFile(path(slice));
      try (var stream = file.newStream()) {
        return ParquetFileReader.readFooter(file, options, stream);
      }
    } catch (IOException | RuntimeException e) {
      throw new UnsupportedPlanException("a file whose footer cannot be read (" + e + ")");
    }
  }

  private ParquetSplit split(FileSlice slice, ParquetMetadata footer) {
    List<Type> stored = footer.getFileMetaData().getSchema().getFields();
    List<String> names = stored.stream().map(Type::getName).toList();
    if (names.stream().anyMatch(name -> RESERVED_NAMES.contains(name.toLowerCase(Locale.ROOT)))) {
      throw new UnsupportedPlanException("a column named one of " + RESERVED_NAMES);
    }
    List<ParquetSplit.Column> columns = new ArrayList<>(new StoredColumns(this, footer).all());
    StructField[] partitionFields = partitionColumns.fields();
    for (int i = 0; i < partitionFields.length; i++) {
      var type = partitionFields[i].dataType();
      columns.add(
          new ParquetSplit.Fixed(Types.constant(type, slice.partitionValues().get(i, type))));
    }
    List<BlockMetaData> groups = footer.getBlocks();
    return new ParquetSplit(
        path(slice),
        new ParquetSplit.Layout(names, stored.toString()),
        slice.start() == 0 && slice.length() >= path(slice).toFile().length()
            ? ParquetSplit.WHOLE_FILE
            : groups.get(0).getRowIndexOffset(),
        groups.stream().mapToLong(BlockMetaData::getRowCount).sum(),
        columns);
  }

  private static Path path(FileSlice slice) {
    return Path.of(slice.file().getPath());
  }
}
