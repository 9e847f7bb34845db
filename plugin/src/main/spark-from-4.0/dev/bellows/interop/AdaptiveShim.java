package dev.bellows.interop;

import java.util.List;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.catalyst.plans.logical.EmptyRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.EmptyRelationExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;

/** What differs between versions of Spark in adaptive query execution. */
public final class AdaptiveShim {
  private AdaptiveShim() {}

  /** What AQE leaves of a part that it has found to be empty. */
  public static boolean isEmptyRelation(SparkPlan node) {
    return node instanceof EmptyRelationExec;
  }

  /** The part that an empty relation stands for. */
  public static LogicalPlan emptied(SparkPlan empty) {
    return ((EmptyRelationExec) empty).logical();
  }

  public static List<LogicalPlan> beneath(LogicalPlan node) {
    return node instanceof EmptyRelation empty ? List.of(empty.logical()) : Trees.children(node);
  }

  public static boolean hasLastStage(AdaptiveSparkPlanExec plan) {
    return plan.executedPlan() instanceof QueryStageExec;
  }

  public static boolean isCancelledJob(Throwable failure) {
    return failure instanceof SparkThrowable error
        && "SPARK_JOB_CANCELLED".equals(error.getCondition());
  }
}
