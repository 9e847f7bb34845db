package dev.bellows.optimizer.filter;

import dev.bellows.interop.Scala;
import dev.bellows.interop.ShuffleShim;
import dev.bellows.interop.Trees;
import dev.bellows.optimizer.Selectivity;
import dev.bellows.settings.OptimizerSettings;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.joins.ShuffledJoin;
import scala.collection.Seq;

/**
 * Ends a stage after a {@code HAVING} whose groups go straight into a join. Only the result of a
 * stage can filter the other side, or be broadcast.
 */
final class FilteredGroups {
  private FilteredGroups() {}

  static SparkPlan expose(SparkPlan plan) {
    return Trees.rewritePlan(
        plan, node -> node instanceof ShuffledJoin join ? withStages(join) : node);
  }

  private static SparkPlan withStages(ShuffledJoin join) {
    SparkPlan left = join.left();
    SparkPlan right = join.right();
    boolean inner = join.joinType() instanceof InnerLike;
    return ((SparkPlan) join)
        .withNewChildren(
            Scala.seq(
                List.of(
                    inner ? staged(left, join.leftKeys(), right) : left,
                    inner || join.joinType() instanceof LeftSemi$
                        ? staged(right, join.rightKeys(), left)
                        : right)));
  }

  private static SparkPlan staged(SparkPlan side, Seq<Expression> keys, SparkPlan other) {
    if (side instanceof SortExec sort && !sort.global()) {
      return Trees.mapChildren(side, input -> shuffled(input, keys, other));
    }
    // With no sort above it, a shuffle would lose an order that the join may count on.
    return side.outputOrdering().isEmpty() ? shuffled(side, keys, other) : side;
  }

  private static SparkPlan shuffled(SparkPlan side, Seq<Expression> keys, SparkPlan other) {
    boolean having =
        (side instanceof ProjectExec project ? project.child() : side) instanceof FilterExec filter
            && filter.child() instanceof BaseAggregateExec
            && Selectivity.isSelective(filter.condition());
    // The join needs the same partitions on both sides.
    HashPartitioning same =
        new HashPartitioning(Scala.seq(Scala.list(keys)), side.conf().numShufflePartitions());
    if (!having
        || !(side.outputPartitioning() instanceof HashPartitioning given
            && given.semanticEquals(same))) {
      return side;
    }
    // The keys keep their spelling, since a union above merges only partitionings that are equal.
    Stages stages = new Stages();
    return stages.tablesIn(other).stream()
            .anyMatch(
                table ->
                    stages.rows(table)
                        >= Math.max(stages.rows(side), OptimizerSettings.minRows(side.conf())))
        ? ShuffleShim.shuffle(given, side)
        : side;
  }
}
