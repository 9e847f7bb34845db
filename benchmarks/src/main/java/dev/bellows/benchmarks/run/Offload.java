package dev.bellows.benchmarks.run;

import dev.bellows.offload.PlanReport;
import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * How much of one query Bellows ran natively.
 *
 * @param fallbacks a line for each operator that stayed on Spark, with its reason
 */
public record Offload(
    boolean fullyNative, boolean callsSpark, int fragments, long replays, List<String> fallbacks) {
  static Offload of(SparkPlan plan) {
    PlanReport report = PlanReport.of(plan);
    return new Offload(
        report.isFullyNative(),
        report.callsSpark(),
        report.fragments(),
        report.replays(),
        report.fallbacks());
  }
}
