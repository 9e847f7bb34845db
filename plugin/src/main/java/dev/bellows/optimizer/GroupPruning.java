package dev.bellows.optimizer;

import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.plan.UserCode;
import dev.bellows.scan.TableScan;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.spark.sql.catalyst.optimizer.BuildRight$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import scala.Option;

/**
 * Keeps an aggregate from computing groups that a join above it drops. Spark plans every correlated
 * subquery so: it aggregates the whole table, and then joins the few groups that it needs.
 */
public final class GroupPruning {
  /** A table this much smaller costs little to read again, even if its filter drops nothing. */
  private static final int MIN_SIZE_RATIO = 8;

  private GroupPruning() {}

  /** Puts a semi join with a small, filtered table beneath such aggregates of a fused fragment. */
  public static SparkPlan apply(SparkPlan operators) {
    IdentityHashMap<SparkPlan, KeyLink> best = new IdentityHashMap<>();
    for (KeyLink link : KeyLink.in(operators, GroupPruning::isTable)) {
      if (link.target().grouped()
          && link.source().leaf() instanceof FilterExec filter
          && Selectivity.isSelective(filter.condition())
          && !UserCode.isIn(filter.condition())
          && bytes(link.source()) <= bytes(link.target()) / MIN_SIZE_RATIO) {
        best.merge(
            link.target().leaf(), link, (a, b) -> bytes(a.source()) <= bytes(b.source()) ? a : b);
      }
    }
    return rewrite(operators, best);
  }

  private static SparkPlan rewrite(SparkPlan plan, IdentityHashMap<SparkPlan, KeyLink> links) {
    KeyLink link = links.get(plan);
    if (link == null) {
      return Trees.mapChildren(plan, child -> rewrite(child, links));
    }
    return new ShuffledHashJoinExec(
        Scala.seq(List.of(link.target().key())),
        Scala.seq(List.of(link.source().key())),
        LeftSemi$.MODULE$,
        BuildRight$.MODULE$,
        Option.empty(),
        plan,
        link.source().leaf(),
        false);
  }

  private static boolean isTable(SparkPlan plan) {
    return TableScan.isScan(withoutFilter(plan));
  }

  private static long bytes(KeyLink.End table) {
    return TableScan.of(withoutFilter(table.leaf())).bytes();
  }

  private static SparkPlan withoutFilter(SparkPlan plan) {
    return plan instanceof FilterExec filter ? filter.child() : plan;
  }
}
