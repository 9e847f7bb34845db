package dev.bellows.execution;

import com.google.common.collect.Iterators;
import dev.bellows.columnar.Block;
import dev.bellows.columnar.SparkRows;
import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.exchange.BlockRdds;
import dev.bellows.exchange.Router;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.plan.BellowsInputExec;
import dev.bellows.replay.LateReplay;
import dev.bellows.replay.StageReplay;
import dev.bellows.task.AdaptiveAggregate;
import dev.bellows.task.FanOutProbe;
import dev.bellows.task.FragmentMetrics;
import dev.bellows.task.FragmentRdd;
import dev.bellows.task.KeyFilters;
import dev.bellows.task.NativePlan;
import dev.bellows.task.OutputForm;
import dev.bellows.translate.Operators;
import dev.bellows.translate.RowOrder;
import dev.bellows.translate.Subqueries;
import dev.bellows.translate.Translation;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The driver's side of {@link BellowsFragmentExec}: builds its tasks and their replay. */
public final class Fragments {
  private static final Logger LOG = LoggerFactory.getLogger(Fragments.class);

  private Fragments() {}

  /** Call this, or one of the next two, once the fragment's subqueries have finished. */
  public static RDD<Block> blocks(BellowsFragmentExec fragment, Router router) {
    return tasks(fragment, router, OutputForm.BLOCKS);
  }

  /** Each batch is valid until the next is pulled. */
  static RDD<ColumnarBatch> batches(BellowsFragmentExec fragment) {
    List<DataType> types = Types.sparkTypes(fragment);
    return BlockRdds.map(
        tasks(fragment, Router.SINGLE, OutputForm.BATCHES),
        ColumnarBatch.class,
        batches -> Iterators.transform(batches, batch -> batch.forSpark(types)));
  }

  static RDD<InternalRow> rows(BellowsFragmentExec fragment) {
    List<DataType> types = Types.sparkTypes(fragment);
    return BlockRdds.map(
        tasks(fragment, Router.SINGLE, OutputForm.BATCHES),
        InternalRow.class,
        batches ->
            Scala.iterator(Scala.iterator(batches).<InternalRow>flatMap(new SparkRows(types)::of)));
  }

  /** What its tasks run. */
  public static List<Translation> translations(
      BellowsFragmentExec fragment, Subqueries subqueries) {
    return branches(fragment, subqueries).stream()
        .map(translator(fragment.order(), subqueries))
        .toList();
  }

  private static List<SparkPlan> branches(BellowsFragmentExec fragment, Subqueries subqueries) {
    return UnionBranches.of(
        connect(
            Trees.mapExpressions(fragment.operators(), subqueries::bind),
            Scala.list(fragment.children())));
  }

  private static <T> RDD<T> tasks(BellowsFragmentExec fragment, Router router, OutputForm<T> form) {
    Subqueries subqueries = Subqueries.finished(Scala.list(fragment.subqueryList()));
    List<RDD<T>> parts =
        branches(fragment, subqueries).stream()
            .map(branch -> tasks(fragment, branch, subqueries, router, form))
            .toList();
    return parts.size() == 1
        ? parts.get(0)
        : fragment.sparkContext().union(Scala.seq(parts), Scala.tag(form.type()));
  }

  private static <T> RDD<T> tasks(
      BellowsFragmentExec fragment,
      SparkPlan operators,
      Subqueries subqueries,
      Router router,
      OutputForm<T> form) {
    StageReplay replay = new StageReplay(operators, fragment.session());
    FragmentMetrics metrics = FragmentMetrics.of(fragment);
    Translation translation;
    NativePlan plan;
    try {
      Function<SparkPlan, Translation> ordered = translator(fragment.order(), subqueries);
      translation = ordered.apply(operators);
      plan =
          NativePlan.of(
              operators,
              translation,
              router.partitions() > 1
                  ? AdaptiveAggregate.of(operators, translation, ordered).orElse(null)
                  : null,
              FanOutProbe.of(
                      operators, fragment.order(), translator(Operators.Order.ANY, subqueries))
                  .orElse(null),
              router,
              metrics);
    } catch (UnsupportedPlanException e) {
      // A subquery's value was unknown when the fragment was planned.
      LOG.warn(
          "Bellows replays a fragment on Spark: the engine does not support {}", e.getMessage());
      metrics.replays().add(1L);
      List<ValueType> types = Types.of(fragment);
      return BlockRdds.map(
          BlockRdds.fromRows(replay.rows(), fragment, router),
          form.type(),
          blocks -> form.ofBlocks(blocks, types));
    }

    FragmentLeaves leaves = new FragmentLeaves(translation.leaves());
    LateReplay late = LateReplay.of(operators, leaves.rereadings());
    // An exchange reads all of its blocks, and a buffer of those is the cheaper thing to hold.
    if (late == LateReplay.BY_VALUE && form.type() == Block.class) {
      late = LateReplay.IMPOSSIBLE;
    }
    return new FragmentRdd<>(
        fragment.sparkContext(),
        plan,
        form,
        late,
        KeyFilters.of(operators, translation.leaves(), metrics.droppedRows()),
        replay,
        leaves.upstream(),
        leaves.scans(),
        leaves.tasks(late),
        RowOrder.isSameAsSparks(operators));
  }

  private static Function<SparkPlan, Translation> translator(
      Operators.Order order, Subqueries subqueries) {
    return root -> Operators.translate(root, order, BellowsInputExec.class::isInstance, subqueries);
  }

  private static SparkPlan connect(SparkPlan plan, List<SparkPlan> children) {
    return plan instanceof BellowsInputExec input
        ? input.readingFrom(children.get(input.index()))
        : Trees.mapChildren(plan, child -> connect(child, children));
  }

  /** Scala 2.12 cannot read the source of a record, so the shells ask here. */
  static scala.collection.immutable.Map<String, SQLMetric> metrics(SparkContext context) {
    return FragmentMetrics.create(context);
  }
}
