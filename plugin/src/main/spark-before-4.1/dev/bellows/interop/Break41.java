package dev.bellows.interop;

import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import scala.Enumeration;

/** The calls that Spark 4.1 changed, as they were before. Call them through {@link Shim}. */
class Break41 extends Break40 {

  /** Whether even a canonical {@code ColumnarToRowExec} fails if its child gives no batches. */
  public static boolean checksEveryTransition() {
    return true;
  }

  public static boolean isTime(DataType type) {
    return false;
  }

  public static boolean isOneRow(SparkPlan source) {
    return source.nodeName().equals("Scan OneRowRelation");
  }

  public static Enumeration.Value evalMode(Sum sum) {
    return sum.evalMode();
  }

  public static SparkPlan plan(SparkSession session, LogicalPlan query) {
    return QueryExecution.createSparkPlan(
        classic(session), session.sessionState().planner(), query);
  }
}
