package dev.bellows.interop;

import java.util.List;
import org.apache.iceberg.ScanTask;
import org.apache.iceberg.ScanTaskGroup;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.Scan;

/** Iceberg's scans and writes are not public, and only they know what was planned. */
public final class IcebergInternals {
  private IcebergInternals() {}

  /** The columns that a scan or its partition reads. Before Spark 4.1 it has the second name. */
  public static Schema projection(Object owner) {
    return (Schema) get(owner, "projection", "expectedSchema");
  }

  /** Of a scan or its partition. */
  public static Table table(Object owner) {
    return (Table) get(owner, "table");
  }

  /** One for each file. A scan for a compaction has only {@link #taskGroups}. */
  @SuppressWarnings("unchecked")
  public static List<ScanTask> tasks(Scan scan) {
    return (List<ScanTask>) get(scan, "tasks");
  }

  @SuppressWarnings("unchecked")
  public static List<ScanTaskGroup<?>> taskGroups(Scan scan) {
    return (List<ScanTaskGroup<?>>) get(scan, "taskGroups");
  }

  /** What planned its {@link #tasks}, if there are any. */
  public static org.apache.iceberg.Scan<?, ?, ?> planner(Scan scan) {
    return (org.apache.iceberg.Scan<?, ?, ?>) get(scan, "scan");
  }

  public static ScanTaskGroup<?> taskGroup(InputPartition partition) {
    return (ScanTaskGroup<?>) get(partition, "taskGroup");
  }

  public static FileIO io(InputPartition partition) {
    return (FileIO) get(partition, "io");
  }

  public static boolean isCaseSensitive(InputPartition partition) {
    return (Boolean) get(partition, "isCaseSensitive");
  }

  public static Object get(Object owner, String... names) {
    return Members.call(owner, List.of(names));
  }

  @SuppressWarnings({"TypeParameterUnusedInFormals", "unchecked"}) // The caller knows the field.
  public static <T> T field(Object owner, String name) {
    return (T) Members.field(owner, name);
  }
}
