package dev.bellows.offload;

import dev.bellows.interop.AdaptiveShim;
import dev.bellows.interop.Explainer;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;

/**
 * Adds to {@code explain()} what the optimizer did, and what stays on Spark and why. Spark makes it
 * by its name.
 */
public final class FallbackExplainer implements Explainer {
  /** Spark's UI asks again after every stage, and gets the first answer until the last one. */
  private static final TreeNodeTag<String> FORECAST = new TreeNodeTag<>("bellows.forecast");

  @Override
  public String title() {
    return "native execution";
  }

  @Override
  public String generateExtendedInfo(SparkPlan plan) {
    if (!isUnderWay(plan)) {
      return text(PlanReport.of(plan));
    }
    if (plan.getTagValue(FORECAST).isEmpty()) {
      plan.setTagValue(FORECAST, text(PlanReport.of(plan)));
    }
    return plan.getTagValue(FORECAST).get();
  }

  private static boolean isUnderWay(SparkPlan plan) {
    return plan instanceof AdaptiveSparkPlanExec adaptive
        && !AdaptiveShim.hasLastStage(adaptive)
        && plan.sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY()) != null;
  }

  private static String text(PlanReport report) {
    return "Native fragments: %d, replays: %d%n".formatted(report.fragments(), report.replays())
        + report.rules().stream()
            .map(rule -> "Optimizer: " + rule + "\n")
            .collect(Collectors.joining())
        + report.fallbacks().stream()
            .distinct()
            .map(fallback -> "Stays on Spark: " + fallback + "\n")
            .collect(Collectors.joining())
        + report.callbacks().stream()
            .map(reason -> "Calls Spark's code: the engine does not support " + reason + "\n")
            .collect(Collectors.joining());
  }
}
