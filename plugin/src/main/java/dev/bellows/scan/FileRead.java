package dev.bellows.scan;

import dev.bellows.interop.Scala;
import java.io.Serializable;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/**
 * A task's side of a {@link FileScan}.
 *
 * @param columns those of the files, then those of the partitions, and then the fields of {@code
 *     _metadata} that are the same for a whole file
 * @param generated those of the first kind that the reader makes, by their positions
 * @param extractors give the values of the third kind, by their names
 */
record FileRead(
    StructType columns,
    int storedColumns,
    int partitionColumns,
    Map<Integer, VirtualColumn> generated,
    scala.collection.immutable.Map<String, Function1<PartitionedFile, Object>> extractors,
    SparkKeys keys,
    String calendarMode,
    String int96CalendarMode,
    ReaderSettings settings,
    PushedFilters filters,
    @Nullable Deletes deletes)
    implements Serializable {

  /** The deleted rows of a table's files. */
  interface Deletes extends Serializable {
    boolean areIn(PartitionedFile file);

    DeletedRows of(PartitionedFile file, Configuration hadoop);
  }

  /** {@code access} is null unless some file {@link #needsHadoop}. */
  record Ranges(
      FileRead read, List<FileRange<PartitionedFile>> ranges, @Nullable RemoteAccess access)
      implements Slices {
    @Override
    public List<Slice> resolve() {
      return ranges.stream().map(range -> read.slice(range, access)).toList();
    }
  }

  static FileRead of(FileScan table) {
    FileSourceScanExec scan = table.scan;
    ParquetOptions options = new ParquetOptions(scan.relation().options(), scan.conf());
    StructType stored = table.storedSchema();
    Map<Integer, VirtualColumn> generated = new HashMap<>();
    for (int i = 0; i < stored.length(); i++) {
      int position = i;
      table
          .generated(scan.requiredSchema().fields()[i])
          .ifPresent(column -> generated.put(position, column));
    }
    StructType columns = stored;
    List<Attribute> output = Scala.list(scan.output());
    for (Attribute column : output.subList(stored.length(), output.size())) {
      columns = columns.add(column.name(), column.dataType());
    }
    SparkKeys keys = SparkKeys.of(scan.conf(), stored);
    ReaderSettings settings =
        ReaderSettings.ofSpark(RemoteAccess.settingsOf(scan.relation()), scan.conf());
    // Spark's filters find their columns by name, even where it reads by id.
    boolean skipsGroups = settings.usesStatistics() && !keys.readsIds();
    return new FileRead(
        columns,
        stored.length(),
        scan.relation().partitionSchema().length(),
        generated,
        scan.fileConstantMetadataColumns().isEmpty()
            ? Scala.map(Map.of())
            : scan.relation().fileFormat().fileConstantMetadataExtractors(),
        keys,
        options.datetimeRebaseModeInRead(),
        options.int96RebaseModeInRead(),
        settings,
        new PushedFilters(skipsGroups ? table.pushedFilters() : List.of()),
        table.deletes().orElse(null));
  }

  boolean needsHadoop(PartitionedFile file) {
    return !HadoopFile.isLocal(file.toPath().toUri()) || (deletes != null && deletes.areIn(file));
  }

  private @Nullable Object metadata(String field, PartitionedFile file) {
    return CatalystTypeConverters.convertToCatalyst(
        extractors.contains(field)
            ? extractors.apply(field).apply(file)
            : Scala.optional(file.otherConstantMetadataColumnValues().get(field)).orElse(null));
  }

  private Slice slice(FileRange<PartitionedFile> range, @Nullable RemoteAccess access) {
    PartitionedFile file = range.file();
    Map<Integer, VirtualColumn> virtual = new HashMap<>(generated);
    for (int i = storedColumns; i < columns.length(); i++) {
      StructField column = columns.fields()[i];
      virtual.put(
          i,
          new VirtualColumn.Fixed(
              i < storedColumns + partitionColumns
                  ? file.partitionValues().get(i - storedColumns, column.dataType())
                  : metadata(column.name(), file)));
    }
    URI location = file.toPath().toUri();
    return new Slice(
        HadoopFile.isLocal(location)
            ? new StoredFile.Local(Path.of(location.getPath()))
            : Objects.requireNonNull(access).file(location),
        file.urlEncodedPath(),
        range.start(),
        range.length(),
        new WantedColumns(columns, virtual, keys, calendarMode, int96CalendarMode),
        settings,
        footer -> filters.groupFilter(footer, keys.caseSensitive(), calendarMode),
        Optional.ofNullable(deletes)
            .filter(all -> all.areIn(file))
            .map(all -> all.of(file, Objects.requireNonNull(access).settings())));
  }
}
