package dev.bellows.scan;

import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * A kind of table whose files Bellows can find. Nothing outside its implementations tests for a
 * format's classes.
 *
 * <p>A format chooses no snapshot and no files: its own library has done so by the time that a plan
 * is shown here. It says what that library would read, in three steps:
 *
 * <ol>
 *   <li>{@link TableRelation}, on the driver, for the rules that work on logical plans.
 *   <li>{@link TableScan}, on the driver, for each scan of a physical plan.
 *   <li>{@link Slices}, which the scan sends to a task. There they become a {@link Slice} for each
 *       range of a file, with its partition values, field keys, deleted rows and row group filter.
 * </ol>
 *
 * <p>Planning calls these methods often, from any thread and for every node. They must be cheap and
 * must not throw. The format's library may be absent, or in a class loader that Bellows cannot see,
 * so an implementation names none of its classes before it has met one.
 */
interface TableFormat {
  /** Empty unless the plan is a table of this format. */
  Optional<TableRelation> relation(LogicalPlan leaf);

  /** Empty unless the plan is a scan of such a table, though the engine may yet refuse it. */
  Optional<TableScan> scan(SparkPlan leaf);

  /**
   * For a table with the filters and projections above it, the scan that the format's own strategy
   * would plan. Empty leaves it to that strategy. Unlike the other methods, it may run a job or
   * throw where that strategy would.
   */
  default Optional<SparkPlan> plan(LogicalPlan read) {
    return Optional.empty();
  }

  /** Whether the plan reads the format's own bookkeeping, for a query that its library makes. */
  default boolean isLog(LogicalPlan leaf) {
    return false;
  }
}
