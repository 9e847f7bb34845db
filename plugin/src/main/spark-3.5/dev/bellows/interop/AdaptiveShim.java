package dev.bellows.interop;

import java.util.List;
import org.apache.spark.SparkException;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;

/** What differs between versions of Spark in adaptive query execution. */
public final class AdaptiveShim {
  private AdaptiveShim() {}

  /** What AQE leaves of a part that it has found to be empty. */
  public static boolean isEmptyRelation(SparkPlan node) {
    return node instanceof LocalTableScanExec scan && scan.rows().isEmpty();
  }

  /** The part that an empty relation stands for, of which this Spark keeps nothing. */
  public static LogicalPlan emptied(SparkPlan empty) {
    return new OneRowRelation();
  }

  public static List<LogicalPlan> beneath(LogicalPlan node) {
    return Trees.children(node);
  }

  public static boolean hasLastStage(AdaptiveSparkPlanExec plan) {
    return plan.isFinalPlan();
  }

  public static boolean isCancelledJob(Throwable failure) {
    return failure instanceof SparkException
        && String.valueOf(failure.getMessage()).matches("(?s)Job [0-9]+ cancelled.*");
  }
}
