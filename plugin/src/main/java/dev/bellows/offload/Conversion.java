package dev.bellows.offload;

import dev.bellows.interop.Scala;
import dev.bellows.interop.Shim;
import dev.bellows.interop.Trees;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.aggregate.ObjectHashAggregateExec;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;

/**
 * Whether a fragment wins back the cost of taking rows from one of Spark's readers, such as that of
 * JSON or of its cache.
 */
enum Conversion {
  NONE,
  PAID,
  UNPAID;

  static Conversion of(SparkPlan source) {
    boolean hasFewRows =
        Shim.isEmptyRelation(source)
            || Shim.isOneRow(source)
            || source instanceof LocalTableScanExec;
    return hasFewRows ? NONE : UNPAID;
  }

  Conversion and(Conversion other) {
    return compareTo(other) >= 0 ? this : other;
  }

  /**
   * Spark's generated code does other work for little more than the conversion costs. For these it
   * sorts every row, or keeps a group for most of them.
   */
  Conversion beneath(SparkPlan operator) {
    boolean pays =
        operator instanceof WindowExec
            || operator instanceof WindowGroupLimitExec
            || findsDistinctValues(operator)
            || ((operator instanceof SortAggregateExec
                    || operator instanceof ObjectHashAggregateExec)
                && ((BaseAggregateExec) operator).groupingExpressions().nonEmpty());
    return this == UNPAID && pays ? PAID : this;
  }

  private static boolean findsDistinctValues(SparkPlan operator) {
    return operator instanceof HashAggregateExec
        && Trees.logicalAggregate(operator).stream()
            .flatMap(aggregate -> Scala.list(aggregate.expressions()).stream())
            .flatMap(result -> Trees.nodes(result).stream())
            .anyMatch(part -> part instanceof AggregateExpression call && call.isDistinct());
  }
}
