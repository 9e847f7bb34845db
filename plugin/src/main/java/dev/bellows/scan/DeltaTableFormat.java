package dev.bellows.scan;

import dev.bellows.interop.DeltaClasses;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;

/** Delta Lake, whose tables are Spark's tables of files with a listing and a reader of its own. */
final class DeltaTableFormat implements TableFormat {
  /** How the names of the RDDs start in which Delta caches a snapshot. */
  private static final String CACHED_STATE = "Delta Table State ";

  @Override
  public Optional<TableRelation> relation(LogicalPlan leaf) {
    return leaf instanceof LogicalRelation table
            && table.relation() instanceof HadoopFsRelation files
            && isDeltas(files)
        ? Optional.of(DeltaRelation.of(table, files))
        : Optional.empty();
  }

  @Override
  public Optional<TableScan> scan(SparkPlan leaf) {
    return leaf instanceof FileSourceScanExec scan && isDeltas(scan.relation())
        ? Optional.of(DeltaFileScan.of(scan))
        : Optional.empty();
  }

  @Override
  public Optional<SparkPlan> plan(LogicalPlan read) {
    LogicalPlan leaf = read;
    while (leaf instanceof Project || leaf instanceof Filter) {
      leaf = leaf.children().head();
    }
    try {
      return leaf instanceof LogicalRelation table
              && table.relation() instanceof HadoopFsRelation files
              && isDeltas(files)
              && DeltaClasses.is(files.location().getClass(), "stats.PreparedDeltaFileIndex")
          ? DeltaPlanning.of(read, table, files)
          : Optional.empty();
    } catch (LinkageError e) {
      // Another version of Delta plans for itself.
      return Optional.empty();
    }
  }

  @Override
  public boolean isLog(LogicalPlan leaf) {
    return leaf instanceof LogicalRDD cached
        ? String.valueOf(cached.rdd().name()).startsWith(CACHED_STATE)
        : leaf instanceof LogicalRelation table
            && table.relation() instanceof HadoopFsRelation files
            && files
                .location()
                .getClass()
                .getName()
                .equals(DeltaClasses.PACKAGE + "DeltaLogFileIndex");
  }

  private static boolean isDeltas(HadoopFsRelation files) {
    return DeltaClasses.is(files.fileFormat().getClass(), "DeltaParquetFileFormat");
  }
}
