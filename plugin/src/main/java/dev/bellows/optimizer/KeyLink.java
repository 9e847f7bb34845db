package dev.bellows.optimizer;

import dev.bellows.interop.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;

/**
 * Two columns that a join equates. A row of the target whose key the source lacks has no effect on
 * the plan's result, whatever the leaves hold, so links can be applied one after another.
 */
public record KeyLink(End source, End target) {
  /**
   * A column of a leaf.
   *
   * @param grouped an aggregate or a window lies between the leaf and the join
   * @param shuffle the first that the leaf's rows pass on their way to the join
   */
  public record End(SparkPlan leaf, Attribute key, boolean grouped, Optional<SparkPlan> shuffle) {}

  /**
   * The links of every join in a plan with no exchange, between the nodes for which {@code isLeaf}
   * holds. Both ends have one type.
   */
  public static List<KeyLink> in(SparkPlan plan, Predicate<SparkPlan> isLeaf) {
    return in(plan, isLeaf, isLeaf, shuffle -> false).stream()
        .filter(link -> link.source.key().dataType().equals(link.target.key().dataType()))
        .toList();
  }

  /**
   * The ends may be integers of two widths. Targets are also sought beneath the shuffles that
   * {@code mayCross} allows.
   */
  public static List<KeyLink> in(
      SparkPlan plan,
      Predicate<SparkPlan> isSource,
      Predicate<SparkPlan> isTarget,
      Predicate<SparkPlan> mayCross) {
    // One branch of a union has only some of the keys.
    KeyTrace sources = new KeyTrace(isSource, node -> false);
    KeyTrace targets =
        new KeyTrace(isTarget, node -> node instanceof UnionExec || mayCross.test(node));
    List<KeyLink> links = new ArrayList<>();
    for (SparkPlan node : Trees.nodes(plan)) {
      // For NOT IN, a null key matters although it equals nothing.
      if (node instanceof BaseJoinExec join
          && !(join instanceof BroadcastHashJoinExec hash && hash.isNullAwareAntiJoin())) {
        for (int i = 0; i < join.leftKeys().size(); i++) {
          Expression left = join.leftKeys().apply(i);
          Expression right = join.rightKeys().apply(i);
          if (KeyTrace.followsLeft(join.joinType()) || join.joinType() instanceof ExistenceJoin) {
            link(sources.ends(join.left(), left), targets.ends(join.right(), right), links);
          }
          if (KeyTrace.followsRight(join.joinType()) || join.joinType() instanceof LeftSemi$) {
            link(sources.ends(join.right(), right), targets.ends(join.left(), left), links);
          }
        }
      }
    }
    return links;
  }

  private static void link(List<End> sources, List<End> targets, List<KeyLink> links) {
    sources.forEach(source -> targets.forEach(target -> links.add(new KeyLink(source, target))));
  }
}
