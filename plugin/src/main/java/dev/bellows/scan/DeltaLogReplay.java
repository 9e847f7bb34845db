package dev.bellows.scan;

import dev.bellows.interop.LogicalPlanShim;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionByExpression;
import org.apache.spark.sql.catalyst.plans.logical.SerializeFromObject;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/**
 * Replays a short Delta log in one task. Delta uses 50 whatever its length, for the replay and for
 * each later question about the table's files, and each task generates its code anew.
 */
public final class DeltaLogReplay {
  private static final String PARTITIONS_KEY = "spark.databricks.delta.snapshotPartitions";

  /** Delta partitions the log's actions by their path, under this name. */
  private static final String PATH_COLUMN = "add_path_canonical";

  /** One task reads this much of a log in less time than another task takes to start. */
  private static final long BYTES_PER_TASK = 64 << 10;

  private DeltaLogReplay() {}

  public static LogicalPlan inOneTask(LogicalPlan plan, int cores) {
    if (!(plan instanceof SerializeFromObject) || SQLConf.get().contains(PARTITIONS_KEY)) {
      return plan;
    }
    LogicalPlan below = plan;
    while (!(below instanceof RepartitionByExpression) && below.children().size() == 1) {
      below = below.children().head();
    }
    return below instanceof RepartitionByExpression shuffle
            && shuffle.references().exists(column -> column.name().equals(PATH_COLUMN))
            && shuffle.numPartitions() > 1
            && isShortLog(shuffle, cores)
        ? rewrite(plan, shuffle)
        : plan;
  }

  /** The fewer cores there are, the more of Delta's tasks each would run in turn. */
  private static boolean isShortLog(RepartitionByExpression shuffle, int cores) {
    List<LogicalPlan> leaves = Scala.list(shuffle.collectLeaves());
    double turns = Math.ceil((double) shuffle.numPartitions() / cores);
    return leaves.stream()
            .allMatch(leaf -> leaf instanceof LogicalRelation && TableFormats.isLog(leaf))
        && leaves.stream()
                .mapToLong(leaf -> ((LogicalRelation) leaf).relation().sizeInBytes())
                .sum()
            <= turns * BYTES_PER_TASK;
  }

  /**
   * The files are put back in the order of Delta's partitions. Files of one size are scanned in
   * that order, so a seeded sample depends on it.
   */
  private static LogicalPlan rewrite(LogicalPlan plan, RepartitionByExpression shuffle) {
    LogicalPlan single =
        Trees.rewritePlan(
            plan,
            node ->
                node == shuffle
                    ? new RepartitionByExpression(
                        shuffle.partitionExpressions(),
                        shuffle.child(),
                        Option.apply(1),
                        Option.empty())
                    : node);
    Expression path = new Coalesce(Scala.seq(List.of(pathOf(plan, "add"), pathOf(plan, "remove"))));
    Expression partition =
        new HashPartitioning(Scala.seq(List.of(path)), shuffle.numPartitions())
            .partitionIdExpression();
    return LogicalPlanShim.sortWithinPartitions(
        new SortOrder(partition, Ascending$.MODULE$, NullsFirst$.MODULE$, Scala.seq(List.of())),
        single);
  }

  private static Expression pathOf(LogicalPlan actions, String kind) {
    Attribute action = actions.output().apply(actions.schema().fieldIndex(kind));
    return new GetStructField(
        action, ((StructType) action.dataType()).fieldIndex("path"), Option.empty());
  }
}
