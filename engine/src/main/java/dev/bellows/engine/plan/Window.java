package dev.bellows.engine.plan;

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
    return call(measure.function(), Nulls.RESPECT, measure.type(), measure.arguments());
  }

  public Scalar over(WindowFunction function, Nulls nulls, ValueType type, Scalar... arguments) {
    return call(function, nulls, type, List.of(arguments));
  }

  private Scalar call(Enum<?> function, Nulls nulls, ValueType type, List<Scalar> arguments) {
    Expression.Builder expression = Expression.newBuilder();
    Expression.WindowFunction.Builder call =
        expression
            .getWindowFunctionBuilder()
            .setFunctionReference(Functions.anchor(function))
            .setOutputType(type.toSubstrait())
            .addAllArguments(Scalar.asArguments(arguments))
            .addAllPartitions(Scalar.expressions(partitionKeys))
            .addAllSorts(order.stream().map(Relation.SortKey::toSubstrait).toList())
            .setBoundsType(
                unit == Unit.ROWS ? BoundsType.BOUNDS_TYPE_ROWS : BoundsType.BOUNDS_TYPE_RANGE)
            .setLowerBound(bound(start))
            .setUpperBound(bound(end));
    if (nulls == Nulls.IGNORE) {
      call.addOptionsBuilder().setName("nulls").addPreference(nulls.name());
    }
    List<Scalar> parts = new ArrayList<>(arguments);
    parts.addAll(partitionKeys);
    order.forEach(key -> parts.add(key.value()));
    return Scalar.over(expression, type, parts, 1);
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
