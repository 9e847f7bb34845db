package dev.bellows.scan;

import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.interop.IcebergInternals;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.TableProperties;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.types.StructType;

/** An Iceberg table. Its scan has pruned its partitions, and reports its own statistics. */
record IcebergRelation(DataSourceV2ScanRelation table) implements TableRelation {
  @Override
  public String name() {
    return table.name();
  }

  @Override
  public StructType partitionSchema() {
    return new StructType();
  }

  @Override
  public boolean isText() {
    return false;
  }

  @Override
  public Object listingKey() {
    return table.scan();
  }

  @Override
  public Optional<Listing> list(List<Expression> partitionFilters) {
    return Optional.empty();
  }

  /** Its scans are equal only if they read the same snapshot. */
  @Override
  public boolean hasSameFiles(TableRelation other) {
    return true;
  }

  /** Its files never change. Spark applies every filter that they do not already meet. */
  @Override
  public List<String> version() {
    try {
      List<String> texts = new ArrayList<>();
      texts.add(SchemaParser.toJson(IcebergInternals.projection(table.scan())));
      texts.add(
          IcebergInternals.table(table.scan())
              .properties()
              .getOrDefault(TableProperties.DEFAULT_NAME_MAPPING, ""));
      IcebergScan.filesOf(table.scan()).stream()
          .sorted(Comparator.comparing(task -> task.file().location()))
          .forEach(task -> texts.addAll(version(task)));
      return texts;
    } catch (UnsupportedPlanException e) {
      throw new UnknownVersion("it reads " + e.getMessage());
    }
  }

  @Override
  public Optional<Path> indexFolder() {
    return Optional.empty();
  }

  private static List<String> version(FileScanTask task) {
    List<String> texts = new ArrayList<>(List.of(task.file().location()));
    texts.add(
        "%d %s %s %d"
            .formatted(
                task.length(),
                task.file().dataSequenceNumber(),
                task.file().firstRowId(),
                task.deletes().size()));
    task.deletes().stream()
        .map(file -> file.contentOffset() + " " + file.location())
        .sorted()
        .forEach(texts::add);
    return texts;
  }
}
