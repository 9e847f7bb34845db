package dev.bellows.scan;

import dev.bellows.interop.IcebergClasses;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;

/** Apache Iceberg. A table is known only once Spark has pushed its filters and columns down. */
final class IcebergTableFormat implements TableFormat {
  static final String COPY_ON_WRITE = "SparkCopyOnWriteScan";
  static final String COMPACTION = "SparkStagedScan";

  private static final List<String> SCANS =
      List.of("SparkBatchQueryScan", "SparkIncrementalAppendScan", COPY_ON_WRITE, COMPACTION);

  @Override
  public Optional<TableRelation> relation(LogicalPlan leaf) {
    return leaf instanceof DataSourceV2ScanRelation table && isIcebergs(table.scan())
        ? Optional.of(new IcebergRelation(table))
        : Optional.empty();
  }

  @Override
  public Optional<TableScan> scan(SparkPlan leaf) {
    return leaf instanceof BatchScanExec source && isIcebergs(source.scan())
        ? Optional.of(new IcebergScan(source))
        : Optional.empty();
  }

  private static boolean isIcebergs(Scan scan) {
    return SCANS.stream().anyMatch(name -> IcebergClasses.is(scan.getClass(), name));
  }
}
