package dev.bellows.change;

import dev.bellows.interop.Columns;
import dev.bellows.interop.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;

/** Makes a {@link Tally} and the projection beneath it, which gives its result and its flags. */
final class TallyBuilder {
  private final List<Attribute> output;
  private final List<Expression> values = new ArrayList<>();
  private final List<SQLMetric> metrics = new ArrayList<>();
  private final List<Integer> counted = new ArrayList<>();

  /** With the value of each column of the output. */
  TallyBuilder(List<Attribute> output, List<? extends Expression> results) {
    this.output = output;
    values.addAll(results);
  }

  void count(SQLMetric metric, Expression flag) {
    metrics.add(metric);
    counted.add(placeOf(flag));
  }

  /**
   * @param metricsOwner a node that must stay in the plan, though it does not run
   */
  BellowsTallyExec build(
      SparkPlan input,
      Expression kept,
      Optional<Expression> matchedIds,
      Optional<SparkPlan> metricsOwner) {
    Tally tally =
        new Tally(
            output.size(),
            List.copyOf(metrics),
            List.copyOf(counted),
            placeOf(kept),
            matchedIds.map(this::placeOf).orElse(Tally.NO_COLUMN));
    List<NamedExpression> columns = new ArrayList<>();
    for (Expression value : values) {
      int place = columns.size();
      if (place >= output.size()) {
        columns.add(Columns.named(value));
      } else if (value instanceof Attribute same
          && same.exprId().equals(output.get(place).exprId())) {
        columns.add(same);
      } else {
        columns.add(Columns.as(value, output.get(place)));
      }
    }
    List<SparkPlan> children = new ArrayList<>();
    children.add(
        columns.equals(Scala.list(input.output()))
            ? input
            : new ProjectExec(Scala.seq(columns), input));
    metricsOwner.ifPresent(children::add);
    return new BellowsTallyExec(Scala.seq(output), tally, Scala.seq(children));
  }

  private int placeOf(Expression flag) {
    if (flag.equals(Literal.TrueLiteral())) {
      return Tally.NO_COLUMN;
    }
    if (!values.contains(flag)) {
      values.add(flag);
    }
    return values.indexOf(flag);
  }
}
