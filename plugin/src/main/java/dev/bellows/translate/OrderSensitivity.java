package dev.bellows.translate;

import dev.bellows.interop.Trees;
import dev.bellows.plan.HoldsOperators;
import dev.bellows.plan.UserCode;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.CumeDist;
import org.apache.spark.sql.catalyst.expressions.DynamicPruningSubquery;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RankLike;
import org.apache.spark.sql.catalyst.expressions.RowFrame$;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.UnboundedFollowing$;
import org.apache.spark.sql.catalyst.expressions.UnboundedPreceding$;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.WindowFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.BloomFilterAggregate;
import org.apache.spark.sql.catalyst.plans.QueryPlan;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Sample;
import org.apache.spark.sql.catalyst.plans.logical.Tail;
import org.apache.spark.sql.execution.LimitExec;
import org.apache.spark.sql.execution.SampleExec;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;

/** How the rows that an operator gives depend on the order in which it gets its input. */
public enum OrderSensitivity {
  NONE,
  /** In the last digits of a floating-point aggregate. */
  ROUNDING,
  /** It takes some rows and not others, or numbers them: {@code first}, a limit, ties. */
  CHOICE;

  private static final List<Class<?>> CHOOSING_OPERATORS =
      List.of(
          GlobalLimit.class,
          LocalLimit.class,
          Offset.class,
          Tail.class,
          Sample.class,
          LimitExec.class,
          TakeOrderedAndProjectExec.class,
          SampleExec.class);

  /** Any other aggregate or window function chooses, unless its entry says that it does not. */
  private static final List<Class<?>> EXACT_FUNCTIONS =
      List.of(RankLike.class, CumeDist.class, BloomFilterAggregate.class);

  /** Of one logical or physical operator, whatever its children are. */
  public static OrderSensitivity of(QueryPlan<?> operator) {
    return Trees.isAny(CHOOSING_OPERATORS, operator)
        ? CHOICE
        : Trees.expressions(operator).stream()
            .map(OrderSensitivity::of)
            .max(Comparator.naturalOrder())
            .orElse(NONE);
  }

  /** Of one call, whatever its arguments are. */
  public static OrderSensitivity of(Expression call) {
    if (call instanceof WindowExpression window) {
      return window.windowFunction() instanceof AggregateExpression && countsRows(window)
          ? CHOICE
          : NONE;
    }
    if (!(call instanceof AggregateFunction || call instanceof WindowFunction)
        || Trees.isAny(EXACT_FUNCTIONS, call)) {
      return NONE;
    }
    return AggregateTable.sensitivity(call);
  }

  /**
   * Whether a plan that is lost and run again gives the same rows. Its subqueries keep their
   * values, and a user's function is taken at its word, as Spark takes it.
   */
  public static <T extends QueryPlan<T>> boolean givesSameRows(T plan) {
    return all(
        plan,
        operator ->
            of(operator) == NONE && operator.expressions().forall(Expression::deterministic));
  }

  /** Whether a copy of a plan, with its subqueries, also gives those rows and does nothing else. */
  public static <T extends QueryPlan<T>> boolean isRepeatable(T plan) {
    return givesSameRows(plan)
        && all(
            plan,
            operator ->
                !operator.expressions().exists(UserCode::isIn)
                    && hasRepeatableSubqueries(operator));
  }

  /** It looks into AQE's stages and into fragments too. */
  private static <T extends QueryPlan<T>> boolean all(T plan, Predicate<QueryPlan<?>> test) {
    return Trees.nodes(plan).stream()
        .allMatch(
            node ->
                test.test(node)
                    && (!(node instanceof QueryStageExec stage) || all(stage.plan(), test))
                    && (!(node instanceof ReusedExchangeExec reused) || all(reused.child(), test))
                    && (!(node instanceof HoldsOperators holder) || all(holder.operators(), test)));
  }

  public static boolean hasRepeatableSubqueries(QueryPlan<?> operator) {
    return Trees.expressions(operator).stream()
        .allMatch(
            part ->
                !(part instanceof SubqueryExpression subquery)
                    || part instanceof DynamicPruningSubquery
                    || isRepeatable(subquery.plan()));
  }

  private static boolean countsRows(WindowExpression window) {
    return window.windowSpec().frameSpecification() instanceof SpecifiedWindowFrame frame
        && frame.frameType() instanceof RowFrame$
        && !(frame.lower() instanceof UnboundedPreceding$
            && frame.upper() instanceof UnboundedFollowing$);
  }
}
