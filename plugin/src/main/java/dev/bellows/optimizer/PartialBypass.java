package dev.bellows.optimizer;

import dev.bellows.interop.Columns;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.optimizer.estimate.Estimator;
import dev.bellows.settings.OptimizerSettings;
import dev.bellows.settings.Switch;
import dev.bellows.translate.Aggregates;
import dev.bellows.translate.RepeatedWork;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Partial$;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.LocalLimitExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;

/**
 * What a task needs to leave out a partial aggregate that would hardly shrink its rows.
 *
 * @param probe gives the number of rows in each group, over the first rows of the input
 * @param bypass gives a buffer for each row
 */
public record PartialBypass(SparkPlan probe, SparkPlan bypass) {
  /** So many times the least rows are read for the probe, since filters and joins drop some. */
  private static final int SAMPLED = 2;

  /** Empty unless the operators end in such an aggregate, and it may have many groups. */
  public static Optional<PartialBypass> of(SparkPlan operators) {
    if (!OptimizerSettings.isOn(Switch.ADAPTIVE_AGGREGATION, operators.conf())
        || !(operators instanceof BaseAggregateExec aggregate)
        || !Aggregates.isPartial(aggregate)
        || aggregate.groupingExpressions().isEmpty()
        || RepeatedWork.isDoneBy(operators)) {
      return Optional.empty();
    }
    int minRows = OptimizerSettings.aggregationRows(operators.conf());
    SparkPlan input =
        aggregate.child() instanceof SortExec sort && !sort.global()
            ? sort.child()
            : aggregate.child();
    Optional<SparkPlan> sample =
        sample(input, (int) Math.min(Integer.MAX_VALUE, (long) SAMPLED * minRows));
    List<Expression> values = new ArrayList<>();
    Scala.list(aggregate.groupingExpressions())
        .forEach(key -> values.add(key instanceof Alias alias ? alias.child() : (Expression) key));
    Scala.list(aggregate.aggregateExpressions()).forEach(call -> values.addAll(buffer(call)));
    if (sample.isEmpty()
        || values.size() != operators.output().size()
        || hasFewGroups(operators, minRows)) {
      return Optional.empty();
    }
    List<NamedExpression> columns = values.stream().map(Columns::named).toList();
    return Optional.of(
        new PartialBypass(
            groupSizes(aggregate, sample.get()), new ProjectExec(Scala.seq(columns), input)));
  }

  private static boolean hasFewGroups(SparkPlan aggregate, int minRows) {
    return Trees.logicalAggregate(aggregate)
        .filter(logical -> new Estimator().rows(logical) < minRows)
        .isPresent();
  }

  /** The same operators over the first rows of what they stream. */
  private static Optional<SparkPlan> sample(SparkPlan plan, int rows) {
    if (plan.children().isEmpty()) {
      return Optional.of(new LocalLimitExec(rows, plan));
    }
    if (!(plan instanceof BroadcastHashJoinExec
        || plan instanceof FilterExec
        || plan instanceof ProjectExec
        || plan instanceof ExpandExec
        || plan instanceof GenerateExec)) {
      return Optional.empty();
    }
    SparkPlan streamed =
        plan instanceof BroadcastHashJoinExec join ? join.streamedPlan() : plan.children().head();
    return sample(streamed, rows)
        .map(first -> Trees.mapChildren(plan, child -> child == streamed ? first : child));
  }

  private static SparkPlan groupSizes(BaseAggregateExec aggregate, SparkPlan input) {
    AggregateExpression count =
        new Count(Scala.seq(List.of(new Literal(1, DataTypes.IntegerType))))
            .toAggregateExpression();
    return new SortAggregateExec(
        Option.empty(),
        false,
        Option.empty(),
        aggregate.groupingExpressions(),
        Scala.seq(List.of(count)),
        Scala.seq(List.of(count.resultAttribute())),
        0,
        Scala.seq(List.of((NamedExpression) count.resultAttribute())),
        input);
  }

  /** The buffer after one row, or nothing for a function that must aggregate. */
  private static List<Expression> buffer(AggregateExpression call) {
    AggregateFunction function = call.aggregateFunction();
    if (!(call.mode() instanceof Partial$) || function.children().size() != 1) {
      return List.of();
    }
    Expression argument = function.children().head();
    Expression value =
        call.filter().isDefined()
            ? new If(call.filter().get(), argument, new Literal(null, argument.dataType()))
            : argument;
    Expression count =
        new If(
            new IsNull(value),
            new Literal(0L, DataTypes.LongType),
            new Literal(1L, DataTypes.LongType));
    DataType type = function.aggBufferAttributes().head().dataType();
    Expression widened = new Cast(value, type, Option.empty(), EvalMode.ANSI());
    if (function instanceof Count) {
      return List.of(count);
    } else if (function instanceof Min || function instanceof Max) {
      return List.of(value);
    } else if (function instanceof Average) {
      return List.of(orZero(widened), count);
    } else if (function instanceof Sum) {
      return function.aggBufferAttributes().size() == 1
          ? List.of(widened)
          : List.of(orZero(widened), new IsNull(value));
    }
    return List.of();
  }

  private static Expression orZero(Expression sum) {
    return new Coalesce(
        Scala.seq(
            List.of(
                sum,
                new Literal(
                    new Cast(
                            new Literal(0, DataTypes.IntegerType),
                            sum.dataType(),
                            Option.empty(),
                            EvalMode.ANSI())
                        .eval(null),
                    sum.dataType()))));
  }
}
