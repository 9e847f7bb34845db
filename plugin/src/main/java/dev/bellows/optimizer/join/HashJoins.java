package dev.bellows.optimizer.join;

import dev.bellows.interop.OptimizerShim;
import dev.bellows.interop.Trees;
import dev.bellows.plan.Notes;
import dev.bellows.settings.Capacity;
import dev.bellows.settings.Switch;
import java.util.Arrays;
import java.util.LongSummaryStatistics;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.planning.ExtractEquiJoinKeys;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;

/**
 * Hashes the smaller side of a join where Spark would sort both. Spark's hash table cannot spill,
 * so this goes by the true size of a finished stage.
 */
public final class HashJoins {
  /** Of a task's memory, for all its hash tables. Spark's cache cannot take this part. */
  private static final double MEMORY_SHARE = 0.25;

  private static final int ENTRY_BYTES = 48;

  private HashJoins() {}

  public static LogicalPlan apply(LogicalPlan plan) {
    long joins = Trees.nodes(plan).stream().filter(Join.class::isInstance).count();
    return Trees.rewritePlan(
        plan,
        node ->
            node instanceof Join join && join.hint().isEmpty()
                ? hashed(join, MEMORY_SHARE / joins)
                : node);
  }

  private static LogicalPlan hashed(Join join, double share) {
    JoinType type = join.joinType();
    boolean leftIsSmaller =
        join.left().stats().sizeInBytes().compare(join.right().stats().sizeInBytes()) < 0;
    boolean mayBuildLeft =
        type instanceof InnerLike
            || type instanceof LeftOuter$
            || type instanceof RightOuter$
            || type instanceof FullOuter$;
    LogicalPlan smaller = leftIsSmaller ? join.left() : join.right();
    if ((leftIsSmaller && !mayBuildLeft)
        || smaller.stats().sizeInBytes().toDouble() <= SQLConf.get().autoBroadcastJoinThreshold()
        || !fits(smaller, share)
        || Trees.<LogicalPlan>children(join).stream().anyMatch(HashJoins::isUndecided)
        || ExtractEquiJoinKeys.unapply(join).isEmpty()) {
      return join;
    }
    Option<HintInfo> hash = Option.apply(new HintInfo(Option.apply(OptimizerShim.hashJoinHint())));
    JoinHint hint =
        leftIsSmaller ? new JoinHint(hash, Option.empty()) : new JoinHint(Option.empty(), hash);
    Join hashed = new Join(join.left(), join.right(), type, join.condition(), hint);
    hashed.copyTagsFrom(join);
    return Notes.add(
        hashed,
        Switch.HASH_JOIN.title(),
        "the smaller side of a shuffled join is hashed, and neither is sorted");
  }

  /** It is a broadcast already, or a stage whose size is still to be seen. */
  private static boolean isUndecided(LogicalPlan side) {
    return side instanceof LogicalQueryStage stage
        && (!Trees.isMaterialized(stage)
            || stage.physicalPlan() instanceof BroadcastQueryStageExec);
  }

  private static boolean fits(LogicalPlan side, double share) {
    if (!(side instanceof LogicalQueryStage logical
            && logical.physicalPlan() instanceof ShuffleQueryStageExec stage)
        || !stage.isMaterialized()
        || stage.mapStats().isEmpty()
        || stage.getRuntimeStatistics().rowCount().isEmpty()) {
      return false;
    }
    LongSummaryStatistics partitions =
        Arrays.stream(stage.mapStats().get().bytesByPartitionId()).summaryStatistics();
    // AQE may put small partitions together, up to about this size.
    long coalesced = (Long) stage.conf().getConf(SQLConf.ADVISORY_PARTITION_SIZE_IN_BYTES());
    double inOneTask =
        Math.min(
            1, 1.2 * Math.max(partitions.getMax(), coalesced) / Math.max(1, partitions.getSum()));
    Statistics size = stage.getRuntimeStatistics();
    double table = size.sizeInBytes().toDouble() + ENTRY_BYTES * size.rowCount().get().toDouble();
    return table * inOneTask <= share * taskMemory(stage.sparkContext());
  }

  private static double taskMemory(SparkContext context) {
    SparkConf conf = context.conf();
    double heap =
        context.isLocal()
            ? Runtime.getRuntime().maxMemory()
            : context.executorMemory() * (double) (1 << 20);
    double executor =
        conf.getBoolean("spark.memory.offHeap.enabled", false)
            ? conf.getSizeAsBytes("spark.memory.offHeap.size", "0")
            : heap;
    return executor / Capacity.of(conf).cores();
  }
}
