package dev.bellows.scan;

import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;

/** Spark's own tables of files. The engine reads those of Parquet. */
final class FolderTableFormat implements TableFormat {
  @Override
  public Optional<TableRelation> relation(LogicalPlan leaf) {
    return leaf instanceof LogicalRelation table
            && table.relation() instanceof HadoopFsRelation files
        ? Optional.of(new FolderRelation(table, files))
        : Optional.empty();
  }

  @Override
  public Optional<TableScan> scan(SparkPlan leaf) {
    return leaf instanceof FileSourceScanExec scan
        ? Optional.of(new FileScan(scan))
        : Optional.empty();
  }
}
