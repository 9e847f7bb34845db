package dev.bellows.offload;

import dev.bellows.execution.AllCores;
import dev.bellows.execution.Fusion;
import dev.bellows.execution.Shares;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.plan.SharedWork;
import dev.bellows.plan.UserCode;
import dev.bellows.scan.TableScan;
import dev.bellows.settings.Capacity;
import dev.bellows.settings.Settings;
import dev.bellows.task.Spread;
import dev.bellows.translate.Aggregates;
import dev.bellows.translate.Operators;
import dev.bellows.translate.OrderSensitivity;
import java.util.List;
import java.util.Optional;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.LimitExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.CartesianProductExec;
import org.apache.spark.sql.execution.joins.ShuffledJoin;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.util.Utils;

/**
 * Decides whether and how to fuse. It cannot be undone, so it goes by file bytes, not estimates.
 */
final class FusionCost {
  /** One core reads this in less time than Spark takes to schedule the stages that it saves. */
  static final long ONE_CORE_BYTES = 4L << 20;

  /** How much larger than its Parquet files a hash table may be. */
  private static final int HASH_TABLE_GROWTH = 8;

  /** How far the estimate of a copy may fall short. */
  private static final double COPY_MARGIN = 1.5;

  /**
   * A task verifies the checksums of all its files first, which for more takes a noticeable time.
   */
  private static final long VERIFIED_BYTES = 256L << 20;

  /** One partition holds these with ease. */
  private static final int FEW_ROWS = 100_000;

  /** Below this, the stages of its broadcasts cost a look-up more than storing its result does. */
  private static final long LOOK_UP_BYTES = 64L << 20;

  private FusionCost() {}

  /**
   * Whether it only adds columns to a large scan by broadcast joins. In stages such rows stream
   * into their reader, and fused they would all be stored first.
   */
  static boolean isLargeLookUp(SparkPlan plan) {
    return Trees.nodes(plan).stream()
            .allMatch(
                node ->
                    TableScan.isScan(node)
                        || node instanceof ProjectExec
                        || node instanceof BroadcastHashJoinExec
                        || (node instanceof FilterExec && dropsOnlyNulls(node)))
        && TableScan.bytesUnder(plan) > LOOK_UP_BYTES;
  }

  private static boolean dropsOnlyNulls(SparkPlan filter) {
    return Trees.expressions(filter).stream()
        .allMatch(
            part -> part instanceof And || part instanceof IsNotNull || part instanceof Attribute);
  }

  /** The operators must all be native. */
  static Optional<Fusion> choose(SparkPlan operators, boolean isWholeQuery, SparkContext context) {
    if (!Trees.any(operators, FusionCost::needsExchange)
        || Trees.any(operators, Aggregates::needsStages)) {
      return Optional.empty();
    }
    List<SparkPlan> scans = Scala.list(operators.collectLeaves());
    // A fused task copies all that it needs of remote files before it starts, even for a limit.
    double toCopy = scans.stream().map(TableScan::of).mapToDouble(TableScan::bytesToCopy).sum();
    if (toCopy * COPY_MARGIN > Settings.copySpaceBytes(context.conf())
        || (toCopy > ONE_CORE_BYTES && Trees.any(operators, Operators::isLimit))) {
      return Optional.empty();
    }
    long allBytes = TableScan.bytesUnder(operators);
    if (allBytes > VERIFIED_BYTES && Trees.any(operators, FusionCost::stopsEarly)) {
      return Optional.empty();
    }
    // An executor may be lost, and its result must then come out the same in each partition.
    if (context.isLocal()
        || (hasOneExecutor(context)
            && ((isWholeQuery && givesFewRows(operators))
                || !(Spread.of(operators) instanceof Spread.Unrepeatable)))) {
      return Optional.of(new AllCores());
    }
    if (allBytes <= ONE_CORE_BYTES) {
      return Optional.of(new Shares(1));
    }
    SparkPlan largest = scans.get(Shares.largest(scans));
    // As doubles, since Spark gives a table with no statistics the greatest size of all.
    double smallBytes =
        scans.stream()
            .filter(scan -> scan != largest)
            .mapToDouble(scan -> TableScan.of(scan).bytes())
            .sum();
    int tasks = context.defaultParallelism();
    Capacity capacity = Capacity.of(context.conf());
    // Every task reads the small inputs, which must cost no more than shuffling the large one.
    boolean pays =
        smallBytes * tasks <= TableScan.of(largest).bytes()
            && smallBytes * HASH_TABLE_GROWTH * capacity.cores() <= capacity.memoryBytes()
            && Trees.any(operators, ShuffledJoin.class::isInstance)
            // If one task fails, the work of all is done again.
            && !UserCode.isIn(operators);
    return pays && splits(operators, largest) ? Optional.of(new Shares(tasks)) : Optional.empty();
  }

  /** Whether the results over the shares of a scan add up to the result over all of it. */
  private static boolean splits(SparkPlan plan, SparkPlan scan) {
    if (plan == scan) {
      return true;
    }
    List<SparkPlan> children = Trees.children(plan);
    if (plan instanceof BaseJoinExec join) {
      boolean rightOuter = join.joinType() instanceof RightOuter$;
      boolean leftPreserved = !rightOuter && !(join.joinType() instanceof FullOuter$);
      boolean rightPreserved = rightOuter || join.joinType() instanceof InnerLike;
      // Each task computes the other side for itself.
      return (leftPreserved
              && splits(children.get(0), scan)
              && OrderSensitivity.isRepeatable(children.get(1)))
          || (rightPreserved
              && splits(children.get(1), scan)
              && OrderSensitivity.isRepeatable(children.get(0)));
    }
    boolean rowWise =
        plan instanceof FilterExec
            || plan instanceof ProjectExec
            || plan instanceof ExpandExec
            || plan instanceof GenerateExec
            || (plan instanceof BaseAggregateExec aggregate && Aggregates.isPartial(aggregate));
    return rowWise && !SharedWork.isMark(plan) && splits(children.get(0), scan);
  }

  /** Whether it is a limit that Spark could fill from the first rows of a scan. */
  private static boolean stopsEarly(SparkPlan plan) {
    return Operators.isLimit(plan)
        && !Trees.any(
            plan,
            node ->
                node instanceof SortExec
                    || node instanceof BaseAggregateExec
                    || node instanceof WindowExec);
  }

  private static boolean givesFewRows(SparkPlan plan) {
    return (plan instanceof TakeOrderedAndProjectExec top && top.limit() <= FEW_ROWS)
        || (plan instanceof LimitExec limit && limit.limit() >= 0 && limit.limit() <= FEW_ROWS)
        || (plan instanceof BaseAggregateExec total && total.groupingExpressions().isEmpty())
        || ((plan instanceof ProjectExec || plan instanceof FilterExec)
            && givesFewRows(plan.children().head()));
  }

  private static boolean needsExchange(SparkPlan plan) {
    return plan instanceof TakeOrderedAndProjectExec
        || SharedWork.isMark(plan)
        || plan instanceof CartesianProductExec
        || plan.requiredChildDistribution()
            .exists(need -> !(need instanceof UnspecifiedDistribution$));
  }

  private static boolean hasOneExecutor(SparkContext context) {
    SparkConf conf = context.conf();
    return context.isLocal()
        || (conf.getInt("spark.executor.instances", 0) == 1
            && !Utils.isDynamicAllocationEnabled(conf)
            && context.getExecutorIds().size() <= 1);
  }
}
