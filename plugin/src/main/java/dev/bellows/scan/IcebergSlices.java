package dev.bellows.scan;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Constant;
import dev.bellows.interop.IcebergInternals;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.spark.SparkUtil;
import org.apache.iceberg.util.PartitionUtil;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A task's side of an {@link IcebergScan}.
 *
 * @param access any partition of the scan, for its table and columns; null if there are no pieces
 */
record IcebergSlices(@Nullable InputPartition access, List<Piece<FileScanTask>> pieces)
    implements Slices {
  /** Iceberg has only the proleptic calendar. */
  private static final String CALENDAR = "CORRECTED";

  @Override
  public List<Slice> resolve() {
    if (access == null) {
      return List.of();
    }
    Table table = (Table) IcebergInternals.get(access, "table");
    FileIO io = (FileIO) IcebergInternals.get(access, "io");
    Schema projection = IcebergInternals.projection(access);
    boolean caseSensitive = (Boolean) IcebergInternals.get(access, "isCaseSensitive");
    StructType schema = IcebergColumns.schema(projection);
    String mapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    FieldKeys ids =
        new IcebergColumns(mapping == null ? null : NameMappingParser.fromJson(mapping));
    List<Slice> slices = new ArrayList<>();
    for (Piece<FileScanTask> piece : pieces) {
      FileScanTask task = piece.file();
      StoredFile file = IcebergFile.of(io, task.file());
      slices.add(
          new Slice(
              file,
              piece.start(),
              piece.length(),
              new WantedColumns(
                  schema, partitionValues(task, schema, ids), ids, CALENDAR, CALENDAR),
              IcebergFile.settings(io, task.file()),
              footer ->
                  task.residual() == Expressions.alwaysTrue()
                      ? group -> true
                      : new IcebergBounds(task, projection, caseSensitive),
              () -> deletedRows(task, io)));
    }
    return slices;
  }

  private static Map<Integer, Constant> partitionValues(
      FileScanTask file, StructType schema, FieldKeys ids) {
    Map<Integer, ?> values = PartitionUtil.constantsMap(file, SparkUtil::internalToSpark);
    Map<Integer, Constant> fixed = new HashMap<>();
    for (int i = 0; i < schema.length(); i++) {
      StructField column = schema.fields()[i];
      Integer id = (Integer) ids.ofWanted(column);
      if (values.containsKey(id)) {
        fixed.put(i, Types.constant(column.dataType(), values.get(id)));
      }
    }
    return fixed;
  }

  private static BitSet deletedRows(FileScanTask file, FileIO io) {
    BitSet rows = new BitSet();
    if (!file.deletes().isEmpty()) {
      new BaseDeleteLoader(io::newInputFile)
          .loadPositionDeletes(file.deletes(), file.file().location())
          .forEach(row -> rows.set(Math.toIntExact(row)));
    }
    return rows;
  }
}
