package dev.bellows.interop;

import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;

/** What differs between versions of Spark in physical planning. */
public final class PlannerShim {
  private PlannerShim() {}

  /** Whether even a canonical {@code ColumnarToRowExec} fails if its child gives no batches. */
  public static boolean checksEveryTransition() {
    return true;
  }

  public static boolean isOneRow(SparkPlan source) {
    return source.nodeName().equals("Scan OneRowRelation");
  }

  public static SparkPlan plan(SparkSession session, LogicalPlan query) {
    return QueryExecution.createSparkPlan(
        SessionShim.classic(session), session.sessionState().planner(), query);
  }
}
