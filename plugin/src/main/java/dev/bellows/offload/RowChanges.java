package dev.bellows.offload;

import dev.bellows.change.BellowsTallyExec;
import dev.bellows.change.CountingOperators;
import dev.bellows.change.MergeOperator;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.MergeRowsExec;

/**
 * Before the cut, replaces the row logic of {@code MERGE}, {@code UPDATE} and {@code DELETE} with
 * plain operators beneath a tally, wherever those would give batches.
 */
record RowChanges(Eligibility eligibility) {

  SparkPlan rewrite(SparkPlan plan, Consumer consumer) {
    if (!Trees.any(plan, node -> node instanceof MergeRowsExec || CountingOperators.counts(node))) {
      return plan;
    }
    Optional<SparkPlan> tally =
        tally(plan, consumer)
            .map(made -> mapInput(made, input -> rewrite(input, consumer.through(made))))
            .filter(made -> takesBatches(plan, made));
    if (tally.isEmpty()) {
      return Trees.mapChildren(plan, child -> rewrite(child, consumer.through(plan)));
    }
    // Not setLogicalLink, which would pass the link on to the exchanges beneath.
    Scala.optional(plan.logicalLink())
        .ifPresent(link -> tally.get().setTagValue(SparkPlan.LOGICAL_PLAN_TAG(), link));
    return new ColumnarToRowExec(tally.get());
  }

  /** Rewrites the child of a tally that runs. */
  static SparkPlan mapInput(SparkPlan tally, UnaryOperator<SparkPlan> rewrite) {
    List<SparkPlan> children = new ArrayList<>(Trees.children(tally));
    children.set(0, rewrite.apply(children.get(0)));
    return tally.withNewChildren(Scala.seq(children));
  }

  /** A tally computes every column of whole batches, which its reader must want. */
  private static Optional<BellowsTallyExec> tally(SparkPlan plan, Consumer consumer) {
    if (consumer.demand() == Demand.FEW
        || consumer.readsFileName()
        || ForcedFallback.of(plan).isPresent()
        || LazyErrors.threaten(plan, consumer)) {
      return Optional.empty();
    }
    try {
      return plan instanceof MergeRowsExec merge
          ? MergeOperator.rewrite(merge)
          : CountingOperators.rewrite(plan, column -> LazyErrors.mayRaise(plan, column));
    } catch (IllegalArgumentException e) {
      Fallback.record(plan, "the engine does not support " + e.getMessage());
      return Optional.empty();
    }
  }

  private boolean takesBatches(SparkPlan original, SparkPlan tally) {
    SparkPlan input = tally.children().head();
    boolean takes = BatchOperators.carryTypesOf(input) && eligibility.givesBatches(input);
    if (!takes) {
      Fallback.record(original, Fallback.recorded(input).orElse(Conversion.ROWS.reason()));
    }
    return takes;
  }
}
