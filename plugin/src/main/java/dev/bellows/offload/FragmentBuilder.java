package dev.bellows.offload;

import dev.bellows.exchange.BellowsShuffleExchangeExec;
import dev.bellows.exchange.BlockRdds;
import dev.bellows.execution.BellowsFragmentExec;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.plan.BellowsInputExec;
import dev.bellows.replay.Rereading;
import dev.bellows.resume.BellowsProjectExec;
import dev.bellows.resume.SparkInputs;
import dev.bellows.translate.Operators;
import dev.bellows.translate.Subqueries;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.SinglePartition$;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.GlobalLimitExec;
import org.apache.spark.sql.execution.LocalLimitExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import scala.Option;

/** Makes one fragment of a native operator and all the native operators beneath it. */
final class FragmentBuilder {
  private final Eligibility eligibility;
  private final BiFunction<SparkPlan, Consumer, SparkPlan> rewrite;
  private final List<SparkPlan> children = new ArrayList<>();

  /** {@code rewrite} cuts the plan of an input, and gives rows or batches. */
  FragmentBuilder(Eligibility eligibility, BiFunction<SparkPlan, Consumer, SparkPlan> rewrite) {
    this.eligibility = eligibility;
    this.rewrite = rewrite;
  }

  /** Call it once. */
  SparkPlan build(SparkPlan root, Consumer consumer) {
    SparkPlan operators = absorb(root, consumer);
    if (consumer.rowsWanted().isPresent()) {
      operators = new LocalLimitExec(consumer.rowsWanted().getAsInt(), operators);
    }
    SparkPlan fragment = fragment(operators, consumer.order(), children);
    // Not setLogicalLink, which would pass the link on to the exchanges beneath. In a forecast
    // those are the running plan's, and AQE would take their statistics for this operator's.
    Scala.optional(root.logicalLink())
        .ifPresent(link -> fragment.setTagValue(SparkPlan.LOGICAL_PLAN_TAG(), link));
    return fragment;
  }

  /** As in Spark, a retried task must deal the same rows to the same partitions. */
  static SparkPlan sortedByAllColumns(SparkPlan plan) {
    List<SortOrder> order =
        Scala.list(plan.output()).stream()
            .map(
                column ->
                    new SortOrder(
                        column, Ascending$.MODULE$, NullsFirst$.MODULE$, Scala.seq(List.of())))
            .toList();
    boolean extend = plan instanceof BellowsFragmentExec;
    SparkPlan operators =
        extend ? ((BellowsFragmentExec) plan).operators() : BellowsInputExec.of(0, plan);
    return fragment(
        new SortExec(Scala.seq(order), false, operators, 0),
        Operators.Order.SORTED,
        extend
            ? Trees.children(plan)
            : List.of(BlockRdds.givesBlocks(plan) ? plan : sparkInput(plan)));
  }

  /** The native operators from here down. What they read is added to the children. */
  private SparkPlan absorb(SparkPlan original, Consumer consumer) {
    SparkPlan plan = Eligibility.withoutTransition(original);
    if (Eligibility.isBoundary(plan)) {
      return input(rewrite.apply(plan, Consumer.EXCHANGE));
    }
    if (eligibility.isSparkInput(plan)) {
      return input(sparkInput(rewrite.apply(plan, consumer.takingBatches())));
    }
    Consumer below = consumer.through(plan);
    if (plan instanceof ProjectExec project) {
      SparkPlan child = Eligibility.withoutTransition(project.child());
      if (eligibility.isSparkInput(child)) {
        SparkPlan given = narrowed(rewrite.apply(child, below.takingBatches()), project);
        return Trees.mapChildren(plan, wide -> input(sparkInput(given)));
      }
    }
    // A top-N over one partition stays whole. A sort and a limit would claim their input's
    // partitioning, and a union above would then no longer merge its branches.
    return plan instanceof TakeOrderedAndProjectExec top
            && top.child().outputPartitioning().numPartitions() != 1
        ? topRows(top, below)
        : Trees.mapChildren(plan, child -> absorb(child, below));
  }

  /** Spells out the shuffle that Spark's top-N hides inside itself. */
  private SparkPlan topRows(TakeOrderedAndProjectExec top, Consumer below) {
    FragmentBuilder each = new FragmentBuilder(eligibility, rewrite);
    SparkPlan ranked = new SortExec(top.sortOrder(), false, each.absorb(top.child(), below), 0);
    SparkPlan best =
        fragment(new LocalLimitExec(top.limit(), ranked), Operators.Order.SORTED, each.children);
    SparkPlan candidates =
        input(
            new BellowsShuffleExchangeExec(
                SinglePartition$.MODULE$, best, ENSURE_REQUIREMENTS$.MODULE$, Option.empty()));
    SparkPlan sorted = new SortExec(top.sortOrder(), false, candidates, 0);
    return new ProjectExec(
        top.projectList(), new GlobalLimitExec(top.limit(), sorted, top.offset()));
  }

  /** Leaves out the columns that would be converted only to be dropped. */
  private static SparkPlan narrowed(SparkPlan input, ProjectExec reader) {
    List<NamedExpression> used =
        Scala.list(input.output()).stream()
            .filter(column -> reader.references().contains(column))
            .<NamedExpression>map(column -> column)
            .toList();
    // An order may outlive its columns, and a scan must stay bare to be streamed.
    if (used.size() == input.output().size()
        || input.outputOrdering().nonEmpty()
        || SparkInputs.unwrapped(input) instanceof FileSourceScanExec) {
      return input;
    }
    SparkPlan narrow =
        input.supportsColumnar()
            ? new BellowsProjectExec(Scala.seq(used), input)
            : new ProjectExec(Scala.seq(used), input);
    Fallback.record(narrow, BatchOperators.ONLY_PICKS);
    return narrow;
  }

  /**
   * A replay reads its input again. Only a plain scan of files may run twice: anything else may
   * call users' code, count in an accumulator, or change a stream's state or progress.
   */
  private static SparkPlan sparkInput(SparkPlan input) {
    SparkPlan operator = SparkInputs.unwrapped(input);
    boolean mayRunTwice =
        operator instanceof FileSourceScanExec
            && Rereading.ofScan(operator) == Rereading.SAME_ORDER
            && !MicroBatches.isStreaming(operator);
    return mayRunTwice ? SparkInputs.streaming(operator) : SparkInputs.spooling(operator);
  }

  private SparkPlan input(SparkPlan child) {
    children.add(child);
    return BellowsInputExec.of(children.size() - 1, child);
  }

  private static SparkPlan fragment(
      SparkPlan operators, Operators.Order order, List<SparkPlan> children) {
    return new BellowsFragmentExec(
        operators, order, Scala.seq(Subqueries.in(operators)), Scala.seq(children));
  }
}
