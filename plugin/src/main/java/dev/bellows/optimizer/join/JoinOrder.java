package dev.bellows.optimizer.join;

import dev.bellows.interop.Logic;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.optimizer.FallibleExpressions;
import dev.bellows.optimizer.estimate.Estimator;
import dev.bellows.plan.Notes;
import dev.bellows.scan.TableRelation;
import dev.bellows.settings.OptimizerSettings;
import dev.bellows.settings.Switch;
import java.util.List;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.Inner$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;

/** Reorders inner joins by their estimates. A join with a hint stays where it is. */
public final class JoinOrder {
  /** Estimates are rough, so the written order is kept unless another is clearly cheaper. */
  private static final double REQUIRED_SHARE = 0.7;

  private final Estimator estimator;

  private JoinOrder(Estimator estimator) {
    this.estimator = estimator;
  }

  public static LogicalPlan apply(LogicalPlan plan) {
    return plan.containsPattern(TreePattern.INNER_LIKE_JOIN())
        ? new JoinOrder(Estimator.of(plan)).rewrite(plan, plan.outputSet())
        : plan;
  }

  private LogicalPlan rewrite(LogicalPlan plan, AttributeSet wanted) {
    Optional<JoinGraph> graph =
        plan instanceof Join ? JoinGraph.of(plan).filter(this::isWorthIt) : Optional.empty();
    if (graph.isPresent()) {
      List<LogicalPlan> inputs = graph.get().inputs();
      JoinCosts costs = new JoinCosts(graph.get(), wanted, estimator);
      Optional<JoinTree> best = JoinSearch.cheapest(inputs.size(), costs);
      JoinTree written = asWritten(plan, costs, IntStream.range(0, inputs.size()).iterator());
      if (best.isPresent() && !shieldsErrors(written, graph.get(), costs)) {
        if (best.get().cost() >= REQUIRED_SHARE * written.cost()) {
          return withInputsRewritten(plan);
        }
        return new Project(
            Scala.seq(Scala.list(plan.output())),
            build(
                best.get(),
                graph.get(),
                "%d inputs reordered, for %.0f%% of the estimated cost"
                    .formatted(inputs.size(), 100 * best.get().cost() / written.cost())));
      }
    }
    return Trees.mapChildren(
        plan,
        child ->
            rewrite(
                child,
                plan instanceof Project || plan instanceof Aggregate
                    ? plan.references()
                    : child.outputSet()));
  }

  private LogicalPlan withInputsRewritten(LogicalPlan plan) {
    return JoinGraph.movable(plan).isPresent()
        ? Trees.mapChildren(plan, this::withInputsRewritten)
        : rewrite(plan, plan.outputSet());
  }

  private boolean isWorthIt(JoinGraph graph) {
    return graph.inputs().stream().allMatch(estimator::knows)
        && graph.inputs().stream()
            .anyMatch(input -> estimator.rows(input) >= OptimizerSettings.minRows(SQLConf.get()));
  }

  private static JoinTree asWritten(
      LogicalPlan plan, JoinCosts costs, PrimitiveIterator.OfInt numbers) {
    return JoinGraph.movable(plan)
        .map(
            join ->
                costs.join(
                    asWritten(join.left(), costs, numbers),
                    asWritten(join.right(), costs, numbers)))
        .orElseGet(() -> costs.input(numbers.nextInt()));
  }

  /**
   * Whether the written order keeps rows from an expression that can fail: Spark computes a column
   * after a broadcast join has dropped rows, and a broadcast may prune partitions.
   */
  private static boolean shieldsErrors(JoinTree tree, JoinGraph graph, JoinCosts costs) {
    if (tree.sides().isEmpty()) {
      LogicalPlan input = graph.inputs().get(tree.onlyInput());
      return Trees.any(input, JoinOrder::isPartitioned)
          && Trees.any(
              input,
              node ->
                  node instanceof Filter filter
                      && FallibleExpressions.anywhere(filter.condition()));
    }
    for (int side = 0; side < 2; side++) {
      JoinTree streamed = tree.sides().get(side);
      JoinTree other = tree.sides().get(1 - side);
      boolean lazy =
          costs.isSmallToSpark(other)
              && streamed.sides().isEmpty()
              && raisesLazily(graph.inputs().get(streamed.onlyInput()));
      if (lazy || shieldsErrors(streamed, graph, costs)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isPartitioned(LogicalPlan plan) {
    return TableRelation.find(plan).filter(table -> table.partitionSchema().nonEmpty()).isPresent();
  }

  private static boolean raisesLazily(LogicalPlan plan) {
    if (plan instanceof Aggregate aggregate) {
      return Scala.list(aggregate.aggregateExpressions()).stream()
          .anyMatch(result -> raisesAfterAggregating((Expression) result));
    }
    return ((plan instanceof Project || plan instanceof Expand)
            && plan.expressions().exists(FallibleExpressions::anywhere))
        || (!(plan instanceof Sort || plan instanceof Window)
            && plan.children().exists(JoinOrder::raisesLazily));
  }

  private static boolean raisesAfterAggregating(Expression part) {
    return !(part instanceof AggregateExpression)
        && (FallibleExpressions.byItself(part)
            || part.children().exists(JoinOrder::raisesAfterAggregating));
  }

  private LogicalPlan build(JoinTree tree, JoinGraph graph, String note) {
    if (tree.sides().isEmpty()) {
      LogicalPlan input = graph.inputs().get(tree.onlyInput());
      return rewrite(input, input.outputSet());
    }
    JoinTree left = tree.sides().get(0);
    JoinTree right = tree.sides().get(1);
    Join join =
        new Join(
            build(left, graph, note),
            build(right, graph, note),
            Inner$.MODULE$,
            Option.apply(Logic.all(graph.conditions(left.inputs(), right.inputs()))),
            JoinHint.NONE());
    return Notes.add(join, Switch.JOIN_ORDER.title(), note);
  }
}
