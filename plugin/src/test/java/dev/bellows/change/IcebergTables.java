package dev.bellows.change;

import static dev.bellows.LocalSpark.spark;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.parser.ParseException;

/** Reads Iceberg's snapshots and manifests with its own library. */
final class IcebergTables implements TableFormat {
  private final Map<String, Long> lastSeen = new HashMap<>();

  @Override
  public String provider() {
    return "iceberg";
  }

  @Override
  public String newTable() {
    return "lake.db.t" + UUID.randomUUID().toString().replace("-", "");
  }

  @Override
  public List<String> lineage(String table) {
    return TableUtil.supportsRowLineage(load(table))
        ? List.of("_row_id", "_last_updated_sequence_number")
        : List.of();
  }

  @Override
  public List<String> compactions() {
    String call = "CALL lake.system.rewrite_data_files('%s', options => map('rewrite-all', 'true')";
    return List.of(
        call + ")",
        call + ", strategy => 'sort', sort_order => 'n DESC NULLS LAST, id')",
        call + ", strategy => 'sort', sort_order => 'zorder(id, n)')");
  }

  @Override
  public Commits newCommits(String name) {
    Table table = load(name);
    List<String> files = new ArrayList<>();
    List<Map<String, String>> metrics = new ArrayList<>();
    for (Snapshot snapshot : table.snapshots()) {
      if (snapshot.sequenceNumber() > lastSeen.getOrDefault(name, 0L)) {
        lastSeen.put(name, snapshot.sequenceNumber());
        SnapshotChanges.builderFor(table)
            .snapshot(snapshot)
            .build()
            .addedDataFiles()
            .forEach(file -> files.add(describe(table, file)));
        Map<String, String> counts = new TreeMap<>(snapshot.summary());
        counts.keySet().removeIf(key -> key.contains("size"));
        counts.put("operation", snapshot.operation());
        metrics.add(counts);
      }
    }
    return new Commits(files.stream().sorted().toList(), metrics, List.of());
  }

  /** Of the table's own columns, since the ids of rows depend on their order in a file. */
  private static String describe(Table table, DataFile file) {
    List<Object> facts = new ArrayList<>(List.of(file.partition().toString(), file.recordCount()));
    facts.add(file.sortOrderId());
    for (int id = 1; id <= table.schema().highestFieldId(); id++) {
      facts.add(file.valueCounts().get(id));
      facts.add(file.nullValueCounts().get(id));
      facts.add(file.nanValueCounts() == null ? null : file.nanValueCounts().get(id));
      facts.add(Objects.hashCode(file.lowerBounds().get(id)));
      facts.add(Objects.hashCode(file.upperBounds().get(id)));
    }
    return facts.toString();
  }

  private static Table load(String name) {
    try {
      Table table = Spark3Util.loadIcebergTable(spark(), name);
      table.refresh();
      return table;
    } catch (ParseException | NoSuchTableException e) {
      throw new AssertionError(e);
    }
  }
}
