package dev.bellows.scan;

import com.google.common.math.LongMath;
import dev.bellows.interop.IcebergClasses;
import dev.bellows.interop.Scala;
import java.util.List;
import java.util.Optional;
import org.apache.spark.Partition;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;

/** The driver's side of a scan of Parquet files: whether the engine may do it, and over which. */
public sealed interface TableScan permits FileScan, IcebergScan {
  /** Empty unless the plan is a scan of a kind of table whose files Bellows can find. */
  static Optional<TableScan> find(SparkPlan plan) {
    if (plan instanceof FileSourceScanExec files) {
      return Optional.of(new FileScan(files));
    }
    return plan instanceof BatchScanExec source
            && IcebergClasses.is(source.scan().getClass(), "SparkBatchQueryScan")
        ? Optional.of(new IcebergScan(source))
        : Optional.empty();
  }

  static boolean isScan(SparkPlan plan) {
    return find(plan).isPresent();
  }

  static TableScan of(SparkPlan scan) {
    return find(scan).orElseThrow();
  }

  /** The size of the files beneath a plan whose leaves are all such scans. */
  static long bytesUnder(SparkPlan plan) {
    return Scala.list(plan.collectLeaves()).stream()
        .map(TableScan::of)
        .mapToLong(TableScan::bytes)
        .reduce(0, LongMath::saturatedAdd);
  }

  /** Throws if the scan must stay on Spark. What only a footer tells is checked in the task. */
  void check();

  /** The size of the table's files, which is the largest long if Spark does not know it. */
  long bytes();

  /** About what a task that read it all would copy to local disk. */
  long bytesToCopy();

  /** Whether Spark's reader would skip rows by the filter above it. */
  boolean hasFilters();

  /** Whether the two read the same rows of the same files. */
  boolean isSameAs(TableScan other);

  /** Spark's own tasks. Call it once the scan's subqueries have finished. */
  RDD<InternalRow> tasks();

  /** What one of those {@link #tasks} reads. */
  Slices slices(Partition task);

  /**
   * All files, cut into this many runs of equal bytes. The scan's filters must hold no subquery.
   */
  List<Slices> shares(int count);
}
