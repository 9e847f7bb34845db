package dev.bellows.plan;

import dev.bellows.interop.CteShim;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RebalancePartitions;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import scala.Option;

/**
 * Work that several readers in a query share. Between stages that is a shuffle, which Spark runs
 * once; inside a fused fragment it is a mark, whose input the engine computes once.
 */
public final class SharedWork {
  private record Identity(long id, int readers) {}

  private static final TreeNodeTag<Identity> SHUFFLE = new TreeNodeTag<>("bellows.shared.shuffle");
  private static final TreeNodeTag<Boolean> MARK = new TreeNodeTag<>("bellows.shared.mark");

  private SharedWork() {}

  /** Spark's later rules leave a CTE alone, and in the end give each reader an equal copy. */
  public static CTERelationDef define(LogicalPlan work, List<Attribute> spreadBy, int readers) {
    long id = CTERelationDef.newId();
    LogicalPlan shuffle =
        new RebalancePartitions(Scala.seq(spreadBy), work, Option.empty(), Option.empty());
    shuffle.setTagValue(SHUFFLE, new Identity(id, readers));
    return CteShim.cte(shuffle, id);
  }

  public static boolean isShuffle(SparkPlan plan) {
    return identity(plan).isPresent();
  }

  public static boolean isMark(SparkPlan plan) {
    return plan instanceof ProjectExec && plan.getTagValue(MARK).isDefined();
  }

  /** The plan with marks for its shared shuffles, or empty if one has a reader elsewhere. */
  public static Optional<SparkPlan> withinOneFragment(SparkPlan plan) {
    Map<Identity, Long> copies =
        Trees.nodes(plan).stream()
            .flatMap(node -> identity(node).stream())
            .collect(Collectors.groupingBy(shared -> shared, Collectors.counting()));
    return copies.entrySet().stream()
            .anyMatch(shared -> shared.getValue() < shared.getKey().readers())
        ? Optional.empty()
        : Optional.of(Trees.rewritePlan(plan, node -> isShuffle(node) ? mark(node) : node));
  }

  /** Equal for all copies of one shared shuffle, and empty for any other operator. */
  public static Optional<Object> identity(LogicalPlan plan) {
    return plan instanceof RebalancePartitions
        ? Scala.optional(plan.getTagValue(SHUFFLE)).map(Object.class::cast)
        : Optional.empty();
  }

  private static SparkPlan mark(SparkPlan shuffle) {
    SparkPlan mark =
        new ProjectExec(Scala.seq(Scala.list(shuffle.output())), shuffle.children().head());
    mark.copyTagsFrom(shuffle);
    mark.setTagValue(MARK, true);
    return mark;
  }

  private static Optional<Identity> identity(SparkPlan plan) {
    return plan instanceof ShuffleExchangeExec
        ? Scala.optional(plan.logicalLink()).flatMap(SharedWork::identity).map(Identity.class::cast)
        : Optional.empty();
  }
}
