package dev.bellows.offload;

import java.util.stream.Collectors;
import org.apache.spark.sql.ExtendedExplainGenerator;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Adds to {@code explain()} what the optimizer did, and what stays on Spark and why. Spark makes it
 * by its name.
 */
public final class FallbackExplainer implements ExtendedExplainGenerator {
  @Override
  public String title() {
    return "native execution";
  }

  @Override
  public String generateExtendedInfo(SparkPlan plan) {
    PlanReport report = PlanReport.of(plan);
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
