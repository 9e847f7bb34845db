package dev.bellows.translate;

import dev.bellows.aggregate.QuantileAccumulator;
import dev.bellows.engine.plan.AggregateFunction;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Simple;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.ApproximatePercentile;

/**
 * {@code percentile_approx}, whose summary takes a task's values in their order, as Spark's does.
 */
final class Quantiles extends Summarizing {
  Quantiles(ApproximatePercentile call, Scopes scopes) {
    super(call, new QuantileAccumulator.Factory(bound(call, ApproximatePercentile.class)), scopes);
  }

  @Override
  public Scalar argument(Expression function, Expressions scope) {
    Scalar value = scope.key(function.children().head());
    return value.type() instanceof ValueType.Decimal ? value.cast(Simple.DOUBLE) : value;
  }

  @Override
  Scalar gather(Scalar value, Measures measures) {
    return measures.add(AggregateFunction.LIST, new ValueType.ListOf(value.type()), value);
  }
}
