package dev.bellows.offload;

import dev.bellows.execution.BellowsFusedExec;
import dev.bellows.interop.AdaptiveShim;
import dev.bellows.interop.PlannerShim;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.scan.TableScan;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.RDDScanExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.aggregate.ObjectHashAggregateExec;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;

/**
 * The cost of bringing Spark's data into the engine that native work has yet to win back, from the
 * least to the greatest.
 */
enum Conversion {
  NONE(""),
  PAID(""),
  /**
   * Of a columnar reader such as that of ORC, of a scan of text, or of an operator that passes
   * batches on.
   */
  BATCHES("copying its input to the engine would cost more than the engine saves"),
  /** Of one of Spark's operators, of an RDD, or of a stream's source. */
  ROWS("converting Spark's rows would cost more than the engine saves"),
  /** Of a reader such as that of JDBC. */
  READER_ROWS("converting the rows of Spark's reader would cost more than the engine saves"),
  /** A task holds its input, and {@code coalesce(n)} can make that a whole table. */
  MANY_PARTITIONS("each task would have to hold all the partitions that coalesce gives it");

  /** So many of Spark's largest splits of a file may make one task's input. */
  private static final int MOST_SPLITS = 4;

  private final String reason;

  Conversion(String reason) {
    this.reason = reason;
  }

  /** Of something that Spark computes for a fragment or a native shuffle. */
  static Conversion of(SparkPlan input, boolean givesBatches) {
    if (AdaptiveShim.isEmptyRelation(input)
        || PlannerShim.isOneRow(input)
        || input instanceof LocalTableScanExec) {
      return NONE;
    } else if (joinsManyPartitions(input)) {
      return MANY_PARTITIONS;
    } else if (givesBatches) {
      return BATCHES;
    }
    boolean isReader =
        input.children().isEmpty()
            && !(input instanceof RDDScanExec)
            && !MicroBatches.isStreaming(input);
    return isReader ? READER_ROWS : ROWS;
  }

  private static boolean joinsManyPartitions(SparkPlan plan) {
    if (plan instanceof CoalesceExec coalesce) {
      double bytes = Scala.stream(plan.collectLeaves()).mapToDouble(Conversion::knownBytes).sum();
      return bytes / coalesce.numPartitions() / MOST_SPLITS > plan.conf().filesMaxPartitionBytes();
    }
    return !(plan instanceof Exchange) && plan.children().exists(Conversion::joinsManyPartitions);
  }

  private static double knownBytes(SparkPlan leaf) {
    if (leaf instanceof BellowsFusedExec fused) {
      return TableScan.bytesUnder(fused.operators());
    }
    return leaf instanceof QueryStageExec stage
        ? Scala.optional(stage.computeStats()).map(size -> size.sizeInBytes().toDouble()).orElse(0D)
        : TableScan.find(leaf).map(TableScan::bytes).orElse(0L);
  }

  /** Why the work stays on Spark, if this cost is not won back. */
  String reason() {
    return reason;
  }

  Conversion and(Conversion other) {
    return compareTo(other) >= 0 ? this : other;
  }

  /** What is left to win back once this operator has run natively. */
  Conversion beneath(SparkPlan operator) {
    boolean pays =
        switch (this) {
          case NONE, PAID -> false;
          case BATCHES, ROWS ->
              operator instanceof BaseJoinExec
                  || operator instanceof BaseAggregateExec
                  || isSlowOnSpark(operator);
          case READER_ROWS -> isSlowOnSpark(operator);
          case MANY_PARTITIONS -> operator instanceof SortExec;
        };
    return pays ? PAID : this;
  }

  /** For these Spark sorts every row, or keeps a group for most of them. */
  private static boolean isSlowOnSpark(SparkPlan operator) {
    return operator instanceof WindowExec
        || operator instanceof WindowGroupLimitExec
        || findsDistinctValues(operator)
        || ((operator instanceof SortAggregateExec || operator instanceof ObjectHashAggregateExec)
            && ((BaseAggregateExec) operator).groupingExpressions().nonEmpty());
  }

  private static boolean findsDistinctValues(SparkPlan operator) {
    return operator instanceof HashAggregateExec
        && Trees.logicalAggregate(operator).stream()
            .flatMap(aggregate -> Scala.list(aggregate.expressions()).stream())
            .flatMap(result -> Trees.nodes(result).stream())
            .anyMatch(part -> part instanceof AggregateExpression call && call.isDistinct());
  }
}
