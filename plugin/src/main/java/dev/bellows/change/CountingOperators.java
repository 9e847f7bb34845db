package dev.bellows.change;

import dev.bellows.interop.Columns;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.optimizer.FallibleExpressions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;

/**
 * Turns a run of projections and filters that holds Delta's {@link Counters} into projections
 * without them, beneath a {@link Tally}. A row that a filter would drop may have to be counted, so
 * it goes on with a flag.
 */
public final class CountingOperators {
  private record Count(SQLMetric metric, Expression flag) {}

  private SparkPlan plan;
  private final List<Count> counts = new ArrayList<>();

  /** Each flag is true or a column of the plan. */
  private Expression kept = Literal.TrueLiteral();

  private final List<NamedExpression> flags = new ArrayList<>();

  private CountingOperators(SparkPlan input) {
    plan = input;
  }

  /**
   * Empty unless such a run starts here.
   *
   * @param mayRaise whether computing a column of the run's output may fail
   */
  public static Optional<BellowsTallyExec> rewrite(SparkPlan top, Predicate<Attribute> mayRaise) {
    List<SparkPlan> run = new ArrayList<>();
    int counting = 0;
    for (SparkPlan node = top; canJoin(node); node = node.children().head()) {
      run.add(node);
      counting = counts(node) ? run.size() : counting;
    }
    if (counting == 0) {
      return Optional.empty();
    }
    CountingOperators pure = new CountingOperators(run.get(counting - 1).children().head());
    for (int i = counting - 1; i >= 0; i--) {
      pure.add(run.get(i));
    }
    return Optional.of(pure.finish(Scala.list(top.output()), mayRaise));
  }

  public static boolean counts(SparkPlan operator) {
    return operator.expressions().exists(Counters::areIn);
  }

  private static boolean canJoin(SparkPlan node) {
    return (node instanceof ProjectExec || node instanceof FilterExec)
        && node.expressions().forall(Counters::canBeTakenOut);
  }

  private void add(SparkPlan operator) {
    List<NamedExpression> columns = new ArrayList<>();
    List<NamedExpression> newFlags = new ArrayList<>();
    List<Expression> values = Scala.stream(operator.expressions()).map(this::bound).toList();
    for (Expression value : values) {
      Counters.find(
          value, kept, (metric, flag) -> counts.add(new Count(metric, named(flag, newFlags))));
    }
    if (operator instanceof FilterExec) {
      kept = named(Counters.both(kept, Counters.holds(Counters.without(values.get(0)))), newFlags);
      if (newFlags.isEmpty()) {
        return;
      }
      columns.addAll(Scala.list(plan.output()));
    } else {
      for (Expression value : values) {
        NamedExpression column = (NamedExpression) Counters.without(value);
        columns.add(
            FallibleExpressions.anywhere((Expression) column)
                ? Columns.as(
                    onlyIfKept(Columns.withoutAlias((Expression) column)), column.toAttribute())
                : column);
      }
      columns.addAll(flags);
    }
    columns.addAll(newFlags);
    newFlags.forEach(flag -> flags.add(flag.toAttribute()));
    plan = new ProjectExec(Scala.seq(columns), plan);
  }

  private BellowsTallyExec finish(List<Attribute> output, Predicate<Attribute> mayRaise) {
    // Spark's generated code computes a column only for the rows that its filters keep.
    TallyBuilder tally =
        new TallyBuilder(
            output,
            output.stream()
                .map(column -> mayRaise.test(column) ? onlyIfKept(bound(column)) : bound(column))
                .toList());
    counts.forEach(count -> tally.count(count.metric(), count.flag()));
    return tally.build(plan, kept, Optional.empty(), Optional.empty());
  }

  private Expression onlyIfKept(Expression value) {
    return kept instanceof Literal
        ? value
        : new If(kept, value, new Literal(null, value.dataType()));
  }

  private Expression named(Expression flag, List<NamedExpression> newFlags) {
    if (flag.equals(kept)) {
      return flag;
    }
    NamedExpression column = Columns.named(flag);
    newFlags.add(column);
    return column.toAttribute();
  }

  /** A column that a filter had freed of nulls may have them again. */
  private Expression bound(Expression value) {
    Map<ExprId, Attribute> columns =
        Scala.stream(plan.output())
            .collect(Collectors.toMap(Attribute::exprId, column -> column, (one, same) -> one));
    return Trees.rewriteUpward(
        value,
        part ->
            part instanceof Attribute column
                ? column.withNullability(columns.getOrDefault(column.exprId(), column).nullable())
                : part);
  }
}
