package dev.bellows.optimizer;

import dev.bellows.interop.Scala;
import dev.bellows.interop.ShuffleShim;
import dev.bellows.interop.Trees;
import dev.bellows.plan.Notes;
import dev.bellows.settings.OptimizerSettings;
import dev.bellows.settings.Switch;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.physical.ClusteredDistribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.PartitioningCollection;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.EnsureRequirements;
import scala.Option;

/**
 * Shuffles again where Spark would make do with input that is partitioned by only some of the keys.
 */
public final class ExactPartitioning extends Rule<SparkPlan> {
  @Override
  public SparkPlan apply(SparkPlan plan) {
    if (!OptimizerSettings.isOn(Switch.EXACT_PARTITIONING, conf())
        || Trees.any(plan, node -> node.logicalLink().exists(LogicalPlan::isStreaming))) {
      return plan;
    }
    SparkPlan exact = Trees.rewritePlan(plan, this::withExactInput);
    // An operator further up may have counted on the coarse partitioning.
    return exact.fastEquals(plan)
        ? plan
        : new EnsureRequirements(false, Option.empty()).apply(exact);
  }

  /** Spark already wants all keys of a join. */
  private SparkPlan withExactInput(SparkPlan operator) {
    if (operator.children().size() != 1
        || !(operator.requiredChildDistribution().head() instanceof ClusteredDistribution needed)
        || isExact(operator.children().head().outputPartitioning(), needed)) {
      return operator;
    }
    int partitions =
        Scala.optional(needed.requiredNumPartitions())
            .map(Integer.class::cast)
            .orElse(conf().numShufflePartitions());
    SparkPlan shuffled =
        Trees.mapChildren(
            operator, input -> shuffled(input, needed.createPartitioning(partitions)));
    return Notes.add(
        shuffled,
        Switch.EXACT_PARTITIONING.title(),
        "the input of %s is shuffled by all its keys".formatted(operator.nodeName().strip()));
  }

  private static SparkPlan shuffled(SparkPlan input, Partitioning partitioning) {
    return input instanceof SortExec sort && !sort.global()
        ? Trees.mapChildren(input, below -> shuffled(below, partitioning))
        : ShuffleShim.shuffle(partitioning, input);
  }

  private static boolean isExact(Partitioning given, ClusteredDistribution needed) {
    if (given instanceof PartitioningCollection several) {
      return several.partitionings().exists(one -> isExact(one, needed));
    }
    if (!(given instanceof Expression keys)) {
      return false;
    }
    List<Expression> parts =
        Trees.children(keys).stream()
            .map(key -> key instanceof SortOrder order ? order.child() : key)
            .toList();
    return given.satisfies(needed)
        && needed.clustering().forall(key -> parts.stream().anyMatch(key::semanticEquals));
  }
}
