package dev.bellows.scan;

import dev.bellows.interop.IcebergInternals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Partitioning;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.spark.SparkUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PartitionUtil;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A task's side of an {@link IcebergScan}.
 *
 * @param access any partition of the scan, for its table and columns; null if there are no ranges
 * @param bounds of the keys that dynamic filters let pass
 */
record IcebergSlices(
    @Nullable InputPartition access, List<FileRange<FileScanTask>> ranges, Expression bounds)
    implements Slices {
  /** Iceberg has only the proleptic calendar. */
  private static final String CALENDAR = "CORRECTED";

  @Override
  public List<Slice> resolve() {
    if (access == null) {
      return List.of();
    }
    Table table = IcebergInternals.table(access);
    FileIO io = IcebergInternals.io(access);
    Schema projection = IcebergInternals.projection(access);
    boolean caseSensitive = IcebergInternals.isCaseSensitive(access);
    StructType schema = IcebergColumns.schema(projection);
    String json = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    NameMapping mapping = json == null ? null : NameMappingParser.fromJson(json);
    FieldKeys ids = new IcebergColumns(projection, mapping);
    IcebergDeletes deletes = new IcebergDeletes(table, io, mapping);
    Types.StructType partitionType =
        projection.findField(MetadataColumns.PARTITION_COLUMN_ID) == null
            ? null
            : Partitioning.partitionType(table);
    List<Slice> slices = new ArrayList<>();
    for (FileRange<FileScanTask> range : ranges) {
      FileScanTask task = range.file();
      Expression filter = Expressions.and(task.residual(), bounds);
      Map<Integer, ?> constants =
          PartitionUtil.constantsMap(task, partitionType, SparkUtil::internalToSpark);
      slices.add(
          new Slice(
              IcebergFile.of(io, task.file()),
              task.file().location(),
              range.start(),
              range.length(),
              new WantedColumns(schema, virtual(projection, constants), ids, CALENDAR, CALENDAR),
              IcebergFile.settings(io, task.file()),
              footer ->
                  filter == Expressions.alwaysTrue()
                      ? group -> true
                      : new IcebergBounds(task, projection, filter, caseSensitive),
              task.deletes().isEmpty()
                  ? Optional.empty()
                  : Optional.of(groups -> deletes.load(task, groups))));
    }
    return slices;
  }

  private static Map<Integer, VirtualColumn> virtual(Schema projection, Map<Integer, ?> constants) {
    Map<Integer, VirtualColumn> columns = new HashMap<>();
    for (int i = 0; i < projection.columns().size(); i++) {
      int position = i;
      virtual(projection.columns().get(i).fieldId(), constants)
          .ifPresent(column -> columns.put(position, column));
    }
    return columns;
  }

  /**
   * A file without a first row id has no lineage. In others, a row that was copied keeps its own.
   */
  private static Optional<VirtualColumn> virtual(int id, Map<Integer, ?> constants) {
    Long firstRowId = (Long) constants.get(MetadataColumns.ROW_ID.fieldId());
    VirtualColumn constant = new VirtualColumn.Fixed(constants.get(id));
    if (id == MetadataColumns.ROW_POSITION.fieldId()) {
      return Optional.of(new VirtualColumn.Position(0));
    } else if (id == MetadataColumns.IS_DELETED.fieldId()) {
      return Optional.of(new VirtualColumn.IsDeleted());
    } else if (id == MetadataColumns.ROW_ID.fieldId()) {
      return Optional.of(
          firstRowId == null
              ? constant
              : new VirtualColumn.StoredOr(new VirtualColumn.Position(firstRowId)));
    } else if (id == MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.fieldId()) {
      return Optional.of(
          firstRowId == null || constants.get(id) == null
              ? new VirtualColumn.Fixed(null)
              : new VirtualColumn.StoredOr(constant));
    }
    return constants.containsKey(id) ? Optional.of(constant) : Optional.empty();
  }
}
