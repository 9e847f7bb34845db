package dev.bellows.scan;

import com.google.common.math.LongMath;
import dev.bellows.interop.Scala;
import java.util.List;
import java.util.Optional;
import org.apache.spark.Partition;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * The driver's side of a scan of a {@link TableFormat}: whether the engine may do it, and over
 * which files. An instance is cheap to make, and is used by one thread.
 *
 * <p>Planning calls the methods up to {@link #skipping} many times, and they start no job. The last
 * three are called when the scan runs, only if {@link #check} has passed. The engine must then get
 * the rows that Spark's scan gives, in its order, though rows that the filters above it drop may be
 * there or not. Its columns are the {@link FlatColumns} of the scan's output, and then the name of
 * the file.
 */
public interface TableScan {
  /** Empty unless the plan is a scan of a kind of table whose files Bellows can find. */
  static Optional<TableScan> find(SparkPlan plan) {
    return TableFormats.first(format -> format.scan(plan));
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

  /** The scan, less any work that it does for nothing if only these columns are used. */
  SparkPlan narrowedTo(AttributeSet used);

  /**
   * Whether {@link #skipping} by this column would save what neither Spark nor the engine's own
   * joins save anyway.
   */
  boolean gainsFromBoundsOf(Attribute column);

  /**
   * The scan with a dynamic filter, by which it may skip files and row groups. It need not.
   *
   * @param column one of its own output
   * @param bounds comparisons of the column with literals
   * @param membership a closer test of the column, which only Spark's code can evaluate
   */
  SparkPlan skipping(Attribute column, List<Expression> bounds, Optional<Expression> membership);

  /** Spark's own tasks. Call it once the scan's subqueries have finished. */
  RDD<InternalRow> tasks();

  /** What one of those {@link #tasks} reads. */
  Slices slices(Partition task);

  /**
   * All files, cut into this many runs of equal bytes. The scan's subqueries must have finished.
   */
  List<Slices> shares(int count);
}
