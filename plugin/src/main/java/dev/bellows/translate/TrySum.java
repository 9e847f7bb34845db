package dev.bellows.translate;

import dev.bellows.engine.plan.AggregateFunction;
import dev.bellows.engine.plan.Constant;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Simple;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;

/**
 * {@code try_sum} of integers or intervals. The buffer is the sum, which is null after an overflow,
 * and whether it is still empty.
 */
record TrySum(ValueType type) implements Aggregator {
  private static final ValueType WIDE = new ValueType.Decimal(ValueType.Decimal.MAX_PRECISION, 0);

  @Override
  public List<Scalar> update(Scalar value, Measures measures) {
    Scalar count = measures.add(AggregateFunction.COUNT, Simple.INT64, value);
    return List.of(sum(value, measures), isZero(count));
  }

  @Override
  public List<Scalar> merge(List<Scalar> buffer, Measures measures) {
    Scalar overflows =
        measures
            .where(Scalar.test(ScalarFunction.IS_NULL, buffer.get(0)))
            .add(AggregateFunction.COUNT, Simple.INT64);
    Scalar filled =
        measures
            .where(Scalar.test(ScalarFunction.NOT, buffer.get(1)))
            .add(AggregateFunction.COUNT, Simple.INT64);
    return List.of(
        Scalar.choose(isZero(overflows), sum(buffer.get(0), measures), Conditions.nullOf(type)),
        isZero(filled));
  }

  @Override
  public Scalar evaluate(List<Scalar> buffer) {
    return Scalar.choose(buffer.get(1), Conditions.nullOf(type), buffer.get(0));
  }

  /** Fails where the sum fits, and only the order of the rows says if it did so on the way. */
  private Scalar sum(Scalar value, Measures measures) {
    if (!value.type().equals(type)) {
      // It takes billions of narrower integers to overflow, and then the run fails.
      return Aggregator.orZero(measures.add(AggregateFunction.SUM, type, value));
    }
    Scalar zero = Scalar.of(new Constant(type, 0));
    Scalar total = Aggregator.orZero(measures.add(AggregateFunction.SUM, WIDE, value));
    List<Scalar> extremes =
        Stream.of(ScalarFunction.GREATEST, ScalarFunction.LEAST)
            .map(side -> Scalar.call(side, type, value, zero))
            .map(side -> overflows(measures.add(AggregateFunction.SUM, WIDE, side)))
            .toList();
    return Scalar.choose(
        overflows(total),
        Conditions.nullOf(type),
        Scalar.call(ScalarFunction.FAIL_IF, type, Conditions.any(extremes), total.cast(type)));
  }

  private Scalar overflows(Scalar sum) {
    long greatest = type == Simple.INT64 ? Long.MAX_VALUE : Integer.MAX_VALUE;
    return Scalar.test(
        ScalarFunction.OR,
        Scalar.test(ScalarFunction.GREATER, sum, wide(greatest)),
        Scalar.test(ScalarFunction.LESS, sum, wide(~greatest)));
  }

  private static Scalar wide(long number) {
    return Scalar.of(new Constant(WIDE, BigDecimal.valueOf(number)));
  }

  private static Scalar isZero(Scalar count) {
    return Scalar.test(ScalarFunction.EQUAL, count, Scalar.of(new Constant(Simple.INT64, 0)));
  }
}
