package dev.bellows.scan;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Constant;
import dev.bellows.interop.Scala;
import java.io.Serializable;
import java.net.URI;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A task's side of a {@link FileScan}.
 *
 * @param columns those of the files, and then those of the partitions
 * @param remote null if all files are local
 */
record FileRead(
    StructType columns,
    int storedColumns,
    SparkKeys keys,
    String calendarMode,
    String int96CalendarMode,
    ReaderSettings settings,
    PushedFilters filters,
    @Nullable RemoteAccess remote)
    implements Serializable {

  record File(URI location, InternalRow partitionValues) implements Serializable {}

  record Pieces(FileRead read, List<Piece<File>> pieces) implements Slices {
    @Override
    public List<Slice> resolve() {
      return pieces.stream().map(read::slice).toList();
    }
  }

  static FileRead of(FileSourceScanExec scan) {
    ParquetOptions options = new ParquetOptions(scan.relation().options(), scan.conf());
    StructType columns = scan.requiredSchema();
    for (var partitionColumn : scan.relation().partitionSchema().fields()) {
      columns = columns.add(partitionColumn);
    }
    SparkKeys keys = SparkKeys.of(scan.conf(), scan.requiredSchema());
    ReaderSettings settings = ReaderSettings.ofSpark(RemoteAccess.settingsOf(scan), scan.conf());
    // Spark's filters find their columns by name, even where it reads by id.
    boolean skipsGroups = settings.usesStatistics() && !keys.readsIds();
    return new FileRead(
        columns,
        scan.requiredSchema().length(),
        keys,
        options.datetimeRebaseModeInRead(),
        options.int96RebaseModeInRead(),
        settings,
        new PushedFilters(skipsGroups ? Scala.list(scan.pushedDownFilters()) : List.of()),
        null);
  }

  FileRead with(RemoteAccess access) {
    return new FileRead(
        columns, storedColumns, keys, calendarMode, int96CalendarMode, settings, filters, access);
  }

  private Slice slice(Piece<File> piece) {
    Map<Integer, Constant> fixed = new HashMap<>();
    for (int i = storedColumns; i < columns.length(); i++) {
      DataType type = columns.fields()[i].dataType();
      fixed.put(
          i, Types.constant(type, piece.file().partitionValues().get(i - storedColumns, type)));
    }
    URI location = piece.file().location();
    RemoteAccess access = HadoopFile.isLocal(location) ? null : remote;
    return new Slice(
        access == null ? new StoredFile.Local(Path.of(location.getPath())) : access.file(location),
        piece.start(),
        piece.length(),
        new WantedColumns(columns, fixed, keys, calendarMode, int96CalendarMode),
        settings,
        file -> filters.groupFilter(file, keys.caseSensitive(), calendarMode),
        BitSet::new);
  }
}
