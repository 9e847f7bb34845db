package dev.bellows.offload;

import dev.bellows.change.BellowsTallyExec;
import dev.bellows.columnar.Types;
import dev.bellows.exchange.BellowsBatchesExec;
import dev.bellows.exchange.BellowsShuffleExchangeExec;
import dev.bellows.exchange.BlockRdds;
import dev.bellows.exchange.PackedBroadcast;
import dev.bellows.exchange.Routers;
import dev.bellows.exchange.RowTransitions;
import dev.bellows.interop.PlannerShim;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.plan.RowUnions;
import dev.bellows.resume.SparkInputs;
import dev.bellows.settings.FallbackLevel;
import dev.bellows.settings.Settings;
import dev.bellows.text.TextScans;
import dev.bellows.write.IcebergWrites;
import dev.bellows.write.ParquetWrites;
import dev.bellows.write.TableWrites;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.plans.physical.RoundRobinPartitioning;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.datasources.WriteFilesExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/**
 * Replaces each connected piece of native operators with a fragment, and each shuffle that one
 * feeds with a columnar one. Under AQE it sees one stage at a time, after skew handling and
 * coalescing have seen Spark's own operators.
 */
final class FragmentCutter extends Rule<SparkPlan> {
  @Override
  public SparkPlan apply(SparkPlan plan) {
    SparkPlan cut = RowTransitions.withUnsafeRows(cut(plan));
    return PlannerShim.checksEveryTransition()
        ? Trees.rewritePlan(cut, FragmentCutter::shielded)
        : cut;
  }

  /** The canonical form of a stage is Spark's own shuffle, which gives no batches. */
  private static SparkPlan shielded(SparkPlan plan) {
    return plan instanceof ColumnarToRowExec rows
            && (rows.child() instanceof AQEShuffleReadExec
                || rows.child() instanceof ShuffleQueryStageExec)
        ? Trees.mapChildren(plan, BellowsBatchesExec::new)
        : plan;
  }

  private static SparkPlan cut(SparkPlan plan) {
    Optional<String> reason = Fallback.ofWhole(plan);
    if (reason.isPresent()) {
      Trees.nodes(plan).forEach(operator -> Fallback.record(operator, reason.get()));
      if (!Settings.isEnabled(plan.conf())) {
        return plan;
      }
      // The cache gives batches all the same.
      SparkPlan sparks = RowUnions.throughout(fillsCache(plan) ? withoutConversion(plan) : plan);
      return fillsCache(plan) ? asBatches(sparks) : sparks;
    }
    FallbackLevel level = Settings.fallback(plan.conf());
    if (level == FallbackLevel.STAGE) {
      ForcedFallback.pinStages(plan);
    }
    MicroBatches.pin(plan);
    Eligibility eligibility = new Eligibility(level);
    Consumer top = TableWrites.feedsEncoder(plan) ? Consumer.BATCHES : Consumer.RESULT;
    return cut(new RowChanges(eligibility).rewrite(plan, top), top, new Pass(eligibility));
  }

  private static SparkPlan cut(SparkPlan plan, Consumer top, Pass pass) {
    if (plan instanceof BroadcastExchangeExec stage) {
      return pass.broadcast(stage, true);
    }
    if (fillsCache(plan)) {
      return asBatches(pass.rewrite(withoutConversion(plan), Consumer.BATCHES));
    }
    // AQE wants an exchange back for an exchange, and ours can give rows if it must.
    return plan instanceof ShuffleExchangeExec
        ? pass.rewrite(plan, Consumer.RESULT)
        : pass.inPlace(plan, top);
  }

  /** Spark asks for batches from the top of a plan only for a cache that takes them. */
  private static boolean fillsCache(SparkPlan plan) {
    return (plan instanceof RowToColumnarExec
            || (plan instanceof UnionExec && plan.supportsColumnar()))
        && BatchOperators.carryTypesOf(plan);
  }

  private static SparkPlan withoutConversion(SparkPlan plan) {
    return plan instanceof RowToColumnarExec conversion ? conversion.child() : plan;
  }

  /** Spark's own conversion takes a number of rows, however long they are. */
  private static SparkPlan asBatches(SparkPlan plan) {
    return plan.supportsColumnar() ? plan : SparkInputs.streaming(plan);
  }

  /** The rewriting of one plan. */
  private record Pass(Eligibility eligibility) {

    /** Gives rows where the plan gave rows, and batches where it gave batches. */
    SparkPlan inPlace(SparkPlan plan, Consumer consumer) {
      if (plan.supportsColumnar()) {
        return withChildrenRewritten(plan, consumer);
      }
      SparkPlan rewritten = rewrite(plan, consumer);
      return rewritten.supportsColumnar() ? new ColumnarToRowExec(rewritten) : rewritten;
    }

    /** Gives whichever of the two needs no conversion. */
    SparkPlan rewrite(SparkPlan original, Consumer consumer) {
      SparkPlan plan = Eligibility.withoutTransition(original);
      if (plan instanceof ShuffleExchangeExec shuffle) {
        return shuffle(shuffle);
      }
      if (plan instanceof BroadcastExchangeExec broadcast) {
        return broadcast(broadcast, false);
      }
      if (plan instanceof WriteFilesExec write) {
        return write(
            plan, consumer, () -> ParquetWrites.obstacle(write), ParquetWrites::withOurEncoder);
      }
      if (IcebergWrites.isIcebergs(plan)) {
        return write(
            plan, consumer, () -> IcebergWrites.obstacle(plan), IcebergWrites::withOurEncoder);
      }
      if (TextScans.isText(plan)) {
        TextScans.setInBatches(plan, eligibility.readsTextInBatches(plan));
        return TextScans.isInBatches(plan) ? SparkInputs.streaming(plan) : plan;
      }
      if (plan instanceof BellowsTallyExec) {
        return RowChanges.mapInput(
            plan, input -> rewrite(input, consumer.through(plan).takingBatches()));
      }
      if (!picksFromAShuffle(plan, consumer) && eligibility.mayStartFragment(plan, consumer)) {
        return new FragmentBuilder(eligibility, this::rewrite).build(plan, consumer);
      }
      return eligibility.mayPassBatches(plan, consumer)
          ? overBatches(plan, consumer)
          : withChildrenRewritten(plan, consumer);
    }

    /** A write needs no engine for that, which would refuse the bytes of Delta's Z-order key. */
    private boolean picksFromAShuffle(SparkPlan plan, Consumer consumer) {
      return consumer.equals(Consumer.BATCHES)
          && BatchOperators.onlyPicksColumns(plan)
          && plan.children().head().collectLeaves().forall(ShuffleQueryStageExec.class::isInstance)
          && Eligibility.isBoundary(Eligibility.withoutTransition(plan.children().head()))
          && eligibility.mayPassBatches(plan, consumer);
    }

    private SparkPlan overBatches(SparkPlan operator, Consumer consumer) {
      Consumer below = consumer.through(operator);
      // Coalesce only hands its reader's choice on.
      boolean wantsBatches = consumer.takesBatches() || !(operator instanceof CoalesceExec);
      SparkPlan child =
          rewrite(operator.children().head(), wantsBatches ? below.takingBatches() : below);
      return child.supportsColumnar()
          ? BatchOperators.over(operator, child)
          : Trees.mapChildren(operator, original -> child);
    }

    private SparkPlan withChildrenRewritten(SparkPlan plan, Consumer consumer) {
      Consumer below = consumer.through(plan);
      return RowUnions.withRowInputs(Trees.mapChildren(plan, child -> inPlace(child, below)));
    }

    SparkPlan broadcast(BroadcastExchangeExec broadcast, boolean isAdaptiveStage) {
      SparkPlan child = inPlace(broadcast.child(), Consumer.EXCHANGE);
      SparkPlan source = Eligibility.withoutTransition(child);
      return BlockRdds.givesBlocks(source)
          ? PackedBroadcast.over(broadcast, source, isAdaptiveStage)
          : broadcast.withNewChildren(Scala.seq(List.of(child)));
    }

    private SparkPlan write(
        SparkPlan original,
        Consumer consumer,
        Supplier<Optional<String>> obstacle,
        UnaryOperator<SparkPlan> withOurEncoder) {
      Optional<String> reason = ForcedFallback.of(original).or(obstacle);
      reason.ifPresent(why -> Fallback.record(original, why));
      SparkPlan result =
          reason.isPresent()
              ? withChildrenRewritten(original, consumer)
              : withOurEncoder.apply(Trees.mapChildren(original, child -> written(original)));
      result.copyTagsFrom(original);
      return result;
    }

    private SparkPlan written(SparkPlan write) {
      Optional<SortExec> dropped =
          write instanceof WriteFilesExec files
              ? ParquetWrites.partitionSort(files)
              : Optional.empty();
      return dropped
          .map(sort -> inPlace(sort.child(), Consumer.inPlaceOf(sort)))
          .orElseGet(() -> inPlace(write.children().head(), Consumer.BATCHES));
    }

    private SparkPlan shuffle(ShuffleExchangeExec shuffle) {
      SparkPlan child = rewrite(shuffle.child(), Consumer.of(shuffle));
      boolean deals =
          shuffle.outputPartitioning() instanceof RoundRobinPartitioning
              && shuffle.outputPartitioning().numPartitions() > 1
              && shuffle.conf().sortBeforeRepartition();
      boolean supported =
          Routers.supports(shuffle.outputPartitioning())
              && (!deals || Types.sparkTypes(child).stream().allMatch(Types::isComparable));
      boolean hasBlocks = BlockRdds.givesBlocks(child);
      Optional<String> reason =
          !supported
              ? Optional.of("the engine does not support its partitioning")
              : hasBlocks ? Optional.empty() : eligibility.obstacleToShuffling(shuffle.child());
      if (reason.isPresent()) {
        Fallback.record(shuffle, reason.get());
        SparkPlan rows = child.supportsColumnar() ? new ColumnarToRowExec(child) : child;
        return shuffle.withNewChildren(Scala.seq(List.of(rows)));
      }
      if (deals) {
        child = FragmentBuilder.sortedByAllColumns(child);
      } else if (!hasBlocks) {
        child = SparkInputs.streaming(child);
      }
      SparkPlan columnar =
          new BellowsShuffleExchangeExec(
              shuffle.outputPartitioning(),
              child,
              shuffle.shuffleOrigin(),
              shuffle.advisoryPartitionSize());
      columnar.copyTagsFrom(shuffle);
      return columnar;
    }
  }
}
