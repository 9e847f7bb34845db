package dev.bellows.translate;

import static dev.bellows.translate.Moments.call;
import static dev.bellows.translate.Moments.isLess;
import static dev.bellows.translate.Moments.number;
import static dev.bellows.translate.Moments.tainted;

import dev.bellows.engine.plan.AggregateFunction;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.ValueType.Simple;
import java.util.List;

/** The first two moments of a variable over a frame, where the engine does not give its own. */
record FrameMoments(Scalar value, Scalar least, Scalar greatest, Measures frame) {
  /** Beyond this a square may overflow, at a step that depends on the formula. */
  private static final double HUGE = 1e140;

  /** Gives what {@link AggregateFunction#MOMENTS} gives for one variable or two. */
  static List<Scalar> of(List<Scalar> variables, Measures frame) {
    if (variables.size() == 1) {
      FrameMoments x = of(variables.get(0), frame);
      return List.of(x.count(), x.mean(), x.products(x));
    }
    FrameMoments x = of(beside(variables.get(0), variables.get(1)), frame);
    FrameMoments y = of(beside(variables.get(1), variables.get(0)), frame);
    return List.of(x.count(), x.mean(), y.mean(), x.products(y), x.products(x), y.products(y));
  }

  private static FrameMoments of(Scalar value, Measures frame) {
    return new FrameMoments(
        value,
        frame.add(AggregateFunction.MIN, Simple.DOUBLE, value),
        frame.add(AggregateFunction.MAX, Simple.DOUBLE, value),
        frame);
  }

  private static Scalar beside(Scalar value, Scalar other) {
    return Scalar.choose(
        Scalar.test(ScalarFunction.IS_NOT_NULL, other), value, Conditions.nullOf(Simple.DOUBLE));
  }

  private Scalar count() {
    return frame.add(AggregateFunction.COUNT, Simple.INT64, value).cast(Simple.DOUBLE);
  }

  private Scalar mean() {
    Scalar sum = frame.add(AggregateFunction.SUM, Simple.DOUBLE, value);
    Scalar only = call(ScalarFunction.NORMALIZE_ZERO, least);
    return Aggregator.orZero(
        Scalar.choose(varies(), call(ScalarFunction.DIVIDE, sum, count()), only));
  }

  /** Equal values give none at all in Spark, and here rounding could leave a trace. */
  private Scalar products(FrameMoments other) {
    Scalar products =
        Scalar.choose(
            Conditions.all(List.of(varies(), other.varies())),
            frame.add(AggregateFunction.PRODUCTS, Simple.DOUBLE, value, other.value),
            number(0));
    return call(
        ScalarFunction.FAIL_IF,
        Conditions.any(List.of(isExtreme(), other.isExtreme())),
        Aggregator.orZero(tainted(tainted(products, greatest), other.greatest)));
  }

  private Scalar varies() {
    return isLess(least, greatest);
  }

  /** Beside a NaN, which is the greatest of all, nothing else counts. */
  private Scalar isExtreme() {
    Scalar isHuge =
        Conditions.any(List.of(isLess(number(HUGE), greatest), isLess(least, number(-HUGE))));
    return Conditions.all(List.of(isLess(greatest, number(Double.NaN)), isHuge));
  }
}
