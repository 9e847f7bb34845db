package dev.bellows.optimizer.filter;

import dev.bellows.interop.Trees;
import dev.bellows.plan.Notes;
import dev.bellows.settings.ExecutionPolicy;
import dev.bellows.settings.OptimizerSettings;
import dev.bellows.settings.Settings;
import dev.bellows.settings.Switch;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Rand;
import org.apache.spark.sql.catalyst.expressions.Randn;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SampleExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;

/**
 * Runs each time that AQE plans, which is whenever a stage ends. A table whose stage has not
 * started is either held back, or gets its dynamic filters.
 */
public final class StageScheduling extends Rule<SparkPlan> {
  @Override
  public SparkPlan apply(SparkPlan original) {
    if (!Settings.isEnabled(conf())
        || !Trees.any(original, BaseJoinExec.class::isInstance)
        || Trees.any(original, StageScheduling::drawsLots)
        || Trees.any(original, node -> node.logicalLink().exists(LogicalPlan::isStreaming))) {
      return original;
    }
    ExecutionPolicy policy = OptimizerSettings.policy(conf());
    boolean filters = OptimizerSettings.isOn(Switch.DYNAMIC_FILTERS, conf());
    SparkPlan plan =
        filters && policy != ExecutionPolicy.ALL_AT_ONCE
            ? FilteredGroups.expose(original)
            : original;
    Stages stages = new Stages();
    Waits waits = new Waits(stages, policy);
    List<FilterChoice.Chosen> chosen = filters ? FilterChoice.in(plan, stages, waits) : List.of();
    for (SparkPlan node : Trees.nodes(plan)) {
      if (node instanceof BaseJoinExec join && join.leftKeys().nonEmpty()) {
        waits.addForBuildSide(join);
      }
    }
    return new Round(stages, waits, chosen, policy).rewrite(plan);
  }

  /**
   * Filters depend on timing, and change the partitions that each query of a random split draws
   * from.
   */
  private static boolean drawsLots(SparkPlan operator) {
    return operator instanceof SampleExec
        || Trees.expressions(operator).stream()
            .anyMatch(part -> part instanceof Rand || part instanceof Randn);
  }

  private record Round(
      Stages stages, Waits waits, List<FilterChoice.Chosen> filters, ExecutionPolicy policy) {
    SparkPlan rewrite(SparkPlan plan) {
      if (!Stages.isTable(plan)) {
        return Trees.mapChildren(plan, this::rewrite);
      }
      Optional<String> reason = waits.reason(plan);
      if (reason.isPresent()) {
        Notes.add(
            plan.logicalLink().get(),
            "Execution policy",
            "%s holds back a scan for %s".formatted(policy, reason.get()));
        return ScanBarrier.keepWaiting(plan, policy);
      }
      ScanBarrier.release(plan);
      List<FilterChoice.Chosen> own =
          filters.stream().filter(filter -> filter.link().target().leaf() == plan).toList();
      if (own.isEmpty()) {
        return plan;
      }
      Stages.noteFilters(
          plan, own.stream().mapToDouble(FilterChoice.Chosen::kept).min().orElseThrow());
      return FilteredTable.of(plan, own.stream().map(FilterChoice.Chosen::link).toList(), stages);
    }
  }
}
