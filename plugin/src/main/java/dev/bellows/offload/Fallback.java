package dev.bellows.offload;

import dev.bellows.interop.Scala;
import dev.bellows.settings.FallbackLevel;
import dev.bellows.settings.Settings;
import dev.bellows.task.SharedEngine;
import java.util.Optional;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;

/** The reasons for which work stays on Spark. */
final class Fallback {
  private static final TreeNodeTag<String> REASON = new TreeNodeTag<>("bellows.fallback");

  private Fallback() {}

  static void record(SparkPlan operator, String reason) {
    operator.setTagValue(REASON, reason);
  }

  static Optional<String> recorded(SparkPlan operator) {
    return Scala.optional(operator.getTagValue(REASON));
  }

  /** What keeps all of a plan on Spark. */
  static Optional<String> ofWhole(SparkPlan plan) {
    if (!Settings.isEnabled(plan.conf())) {
      return Optional.of("spark.bellows.enabled is false");
    }
    FallbackLevel level = Settings.fallback(plan.conf());
    return MicroBatches.obstacle(plan, level)
        .or(() -> ScanPlanning.obstacle(plan))
        .or(() -> level == FallbackLevel.QUERY ? ForcedFallback.ofQuery(plan) : Optional.empty())
        .or(SharedEngine::problem);
  }
}
