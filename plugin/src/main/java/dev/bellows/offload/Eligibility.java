package dev.bellows.offload;

import dev.bellows.exchange.BlockRdds;
import dev.bellows.execution.BellowsFragmentExec;
import dev.bellows.execution.BellowsFusedExec;
import dev.bellows.interop.Shim;
import dev.bellows.interop.Trees;
import dev.bellows.scan.TableScan;
import dev.bellows.settings.FallbackLevel;
import dev.bellows.translate.Operators;
import dev.bellows.translate.RowOrder;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastPartitioning;
import org.apache.spark.sql.execution.CollectLimitExec;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.ExchangeQueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BroadcastNestedLoopJoinExec;
import org.apache.spark.sql.execution.joins.CartesianProductExec;
import org.apache.spark.sql.execution.joins.ShuffledJoin;

/**
 * Decides which operators of a plan with exchanges run natively, and records why the others do not.
 * A fragment reads only sources and exchanges, which a replay can read a second time.
 */
final class Eligibility {
  static final String ROWS_FROM_SPARK = "its input comes from an operator on Spark";

  /**
   * A tree of operators that can all run natively.
   *
   * @param readsColumns some input is columnar already, so no conversion is paid for it
   * @param readsAll it reads all its input before it gives a row
   * @param readsSparkSource it reads all of a source that stays on Spark, even for a limit
   * @param readsShuffle so that the order of its rows differs from run to run on Spark too
   */
  private record Piece(
      int height,
      boolean readsColumns,
      boolean readsAll,
      boolean readsSparkSource,
      boolean readsShuffle,
      boolean keepsSparksOrder,
      Conversion conversion) {}

  private final FallbackLevel level;

  private final IdentityHashMap<SparkPlan, Optional<Piece>> pieces = new IdentityHashMap<>();

  Eligibility(FallbackLevel level) {
    this.level = level;
  }

  static SparkPlan withoutTransition(SparkPlan plan) {
    return plan instanceof ColumnarToRowExec transition ? transition.child() : plan;
  }

  static boolean isBoundary(SparkPlan plan) {
    return plan instanceof Exchange
        || plan instanceof ReusedExchangeExec
        || plan instanceof ExchangeQueryStageExec
        || plan instanceof AQEShuffleReadExec
        || plan instanceof BellowsFusedExec
        || plan instanceof BellowsFragmentExec;
  }

  /** Whether this is a scan that Spark does for a fragment. */
  boolean isSparkSource(SparkPlan plan) {
    boolean mayBeRead = level == FallbackLevel.OPERATOR || level == FallbackLevel.AUTO;
    return mayBeRead && plan.children().isEmpty() && piece(plan).isEmpty();
  }

  boolean mayStartFragment(SparkPlan plan, Consumer consumer) {
    if (isBoundary(plan) || piece(plan).isEmpty()) {
      return false;
    }
    Piece piece = piece(plan).get();
    if (consumer.readsFileName()) {
      Fallback.record(plan, "an operator above it asks for the name of the input file");
    } else if (TableScan.find(plan).filter(TableScan::hasFilters).isPresent()) {
      Fallback.record(plan, "Spark's scan skips row groups by the filter above it");
    } else if (level == FallbackLevel.AUTO && piece.conversion() == Conversion.UNPAID) {
      Fallback.record(
          plan, "converting the rows of Spark's reader would cost more than the engine saves");
    } else if (level != FallbackLevel.OPERATOR && !piece.readsAll() && !piece.readsColumns()) {
      Fallback.record(plan, ROWS_FROM_SPARK);
    } else if (level == FallbackLevel.AUTO && CopyCost.outweighsGain(plan, consumer)) {
      Fallback.record(plan, "copying its rows to Spark would cost more than the engine saves");
    } else if (!piece.readsAll()
        && consumer.mayStopEarly()
        && (consumer.rowsWanted().isEmpty() || piece.readsSparkSource())) {
      Fallback.record(plan, "a limit above it may need only a few of its rows");
    } else if (consumer.retry() == Consumer.Retry.SAME_ORDER
        && !piece.keepsSparksOrder()
        && !piece.readsShuffle()) {
      Fallback.record(
          plan,
          "rand or a sample above it needs its rows in the same order when a task is run again");
    } else if (LazyErrors.threaten(plan, consumer)) {
      Fallback.record(plan, "it could fail on a value that the Spark operator above it skips");
    } else {
      return true;
    }
    return false;
  }

  private Optional<Piece> piece(SparkPlan plan) {
    Optional<Piece> known = pieces.get(plan);
    if (known == null) {
      known = assess(plan);
      pieces.put(plan, known);
    }
    return known;
  }

  private Optional<Piece> assess(SparkPlan plan) {
    if (plan instanceof CollectLimitExec) {
      // It takes partitions one by one until it has enough, which no fragment could better.
      return Optional.empty();
    }
    Optional<String> obstacle = ForcedFallback.of(plan).or(() -> obstacle(plan));
    if (obstacle.isPresent()) {
      return refuse(plan, obstacle.get());
    }
    int height = 1;
    boolean readsSparkSource = false;
    boolean readsShuffle = false;
    boolean keepsSparksOrder = RowOrder.of(plan) == RowOrder.STREAMS || plan instanceof UnionExec;
    Conversion conversion = Conversion.NONE;
    boolean readsColumns = TableScan.isScan(plan);
    boolean readsAll =
        plan instanceof SortExec
            || plan instanceof BaseAggregateExec
            || plan instanceof ShuffledJoin
            || plan instanceof TakeOrderedAndProjectExec;
    List<SparkPlan> children =
        Trees.children(plan).stream().map(Eligibility::withoutTransition).toList();
    for (SparkPlan child : children) {
      if (isBoundary(child)) {
        readsColumns |= givesColumns(child);
        readsShuffle |= !(child.outputPartitioning() instanceof BroadcastPartitioning);
        continue;
      }
      if (isSparkSource(child)) {
        readsSparkSource |= !Shim.isEmptyRelation(child);
        readsColumns |= Shim.isEmptyRelation(child);
        conversion = conversion.and(Conversion.of(child));
        continue;
      }
      Optional<Piece> below = piece(child);
      if (below.isEmpty()) {
        return refuse(plan, ROWS_FROM_SPARK);
      }
      height = Math.max(height, below.get().height() + 1);
      readsColumns |= below.get().readsColumns();
      readsAll |= below.get().readsAll();
      readsSparkSource |= below.get().readsSparkSource();
      readsShuffle |= below.get().readsShuffle();
      keepsSparksOrder &= below.get().keepsSparksOrder();
      conversion = conversion.and(below.get().conversion());
    }
    if (Operators.isLimit(plan) && readsSparkSource && !readsAll) {
      return refuse(plan, "it may need only a few rows of a source on Spark");
    }
    return height > Operators.MAX_HEIGHT
        ? refuse(plan, "the plan is more than " + Operators.MAX_HEIGHT + " operators deep")
        : Optional.of(
            new Piece(
                height,
                readsColumns,
                readsAll,
                readsSparkSource,
                readsShuffle,
                keepsSparksOrder,
                conversion.beneath(plan)));
  }

  /** What keeps this one operator from running natively a partition at a time. */
  static Optional<String> obstacle(SparkPlan operator) {
    return needsAllPartitions(operator)
        ? Optional.of("unless it is fused, this join needs Spark to bring its partitions together")
        : Operators.obstacle(operator);
  }

  private static boolean needsAllPartitions(SparkPlan operator) {
    if (operator instanceof BroadcastNestedLoopJoinExec join
        && !(join.joinType() instanceof InnerLike)) {
      // No one task can tell that a broadcast row has no match.
      boolean broadcastsLeft = join.buildSide() instanceof BuildLeft$;
      return join.joinType() instanceof FullOuter$
          || broadcastsLeft != join.joinType() instanceof RightOuter$;
    }
    return operator instanceof CartesianProductExec;
  }

  private boolean givesColumns(SparkPlan boundary) {
    if (boundary instanceof ShuffleExchangeExec shuffle) {
      SparkPlan producer = withoutTransition(shuffle.child());
      return isBoundary(producer)
          ? givesColumns(producer)
          : piece(producer)
              .filter(
                  piece -> level != FallbackLevel.AUTO || piece.conversion() != Conversion.UNPAID)
              .filter(piece -> piece.readsColumns() || piece.readsAll())
              .isPresent();
    }
    return !(boundary.outputPartitioning() instanceof BroadcastPartitioning)
        && BlockRdds.givesBlocks(boundary);
  }

  private static Optional<Piece> refuse(SparkPlan plan, String reason) {
    Fallback.record(plan, reason);
    return Optional.empty();
  }
}
