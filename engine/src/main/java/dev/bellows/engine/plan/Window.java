package dev.bellows.engine.plan;

import io.substrait.proto.AggregateFunction.AggregationInvocation;
import io.substrait.proto.AggregationPhase;
import io.substrait.proto.Expression;
import io.substrait.proto.Expression.WindowFunction.Bound;
import io.substrait.proto.Expression.WindowFunction.BoundsType;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * Builds Substrait calls over the rows around each row, for use in a projection.
 *
 * @param start the frame's distance from the row, negative before it, or empty for no bound
 */
public record Window(
    List<Scalar> partitionKeys,
    List<Relation.SortKey> order,
    Unit unit,
    OptionalLong start,
    OptionalLong end) {
  /** What a frame's bounds count. */
  public enum Unit {
    ROWS,
    /** Steps of the only sort key, an integer or a date. Rows that tie are at distance 0. */
    RANGE
  }

  /** Whether a function passes over rows whose value is null. */
  public enum Nulls {
    RESPECT,
    IGNORE
  }

  public Scalar over(Relation.Measure measure) {
    if (measure.filter().isPresent()) {
      throw new UnsupportedPlanException("a filter over a window");
    }
    return call(
        Call.of(measure.function(), measure.type(), measure.arguments()), measure.arguments());
  }

  public Scalar over(WindowFunction function, Nulls nulls, ValueType type, Scalar... arguments) {
    List<Scalar> values = List.of(arguments);
    List<Functions.Variant> variants = Functions.variants(function);
    Call call =
        nulls == Nulls.IGNORE
            ? Call.of(variants.get(variants.size() - 1), type, values)
            : Call.of(function, type, values);
    return call(call, values).cast(type);
  }

  private Scalar call(Call call, List<Scalar> arguments) {
    Expression.Builder expression = Expression.newBuilder();
    expression
        .getWindowFunctionBuilder()
        .setFunctionReference(call.anchor())
        .setOutputType(call.type().toSubstrait())
        .addAllArguments(call.arguments())
        .addAllOptions(call.options())
        .setPhase(AggregationPhase.AGGREGATION_PHASE_INITIAL_TO_RESULT)
        .setInvocation(AggregationInvocation.AGGREGATION_INVOCATION_ALL)
        .addAllPartitions(Scalar.expressions(partitionKeys))
        .addAllSorts(order.stream().map(Relation.SortKey::toSubstrait).toList())
        .setBoundsType(
            unit == Unit.ROWS ? BoundsType.BOUNDS_TYPE_ROWS : BoundsType.BOUNDS_TYPE_RANGE)
        .setLowerBound(bound(start))
        .setUpperBound(bound(end));
    List<Scalar> parts = new ArrayList<>(arguments);
    parts.addAll(partitionKeys);
    order.forEach(key -> parts.add(key.value()));
    return Scalar.over(expression, call.type(), parts, 1);
  }

  private static Bound.Builder bound(OptionalLong distance) {
    Bound.Builder bound = Bound.newBuilder();
    if (distance.isEmpty()) {
      return bound.setUnbounded(Bound.Unbounded.getDefaultInstance());
    }
    long steps = distance.getAsLong();
    if (steps == 0) {
      return bound.setCurrentRow(Bound.CurrentRow.getDefaultInstance());
    }
    return steps < 0
        ? bound.setPreceding(Bound.Preceding.newBuilder().setOffset(-steps))
        : bound.setFollowing(Bound.Following.newBuilder().setOffset(steps));
  }
}
