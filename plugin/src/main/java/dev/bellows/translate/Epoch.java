package dev.bellows.translate;

import dev.bellows.engine.plan.Constant;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType.Simple;
import dev.bellows.values.ZoneOffsets;

/**
 * The engine's arithmetic on days and microseconds since 1970. It fails for a time that is over
 * 140,000 years away, and each step computes its argument once.
 */
final class Epoch {
  private static final Scalar FIRST_DAY = Scalar.of(new Constant(Simple.DATE, 0));

  private Epoch() {}

  /** Throws unless the offset never changes, so that a kernel takes the call. */
  static long offset(ZoneOffsets zone) {
    if (!zone.isFixed()) {
      throw new UnsupportedPlanException("the time zone " + zone.zone());
    }
    return zone.offsetAt(0);
  }

  static Scalar micros(Scalar timestamp) {
    return Scalar.call(ScalarFunction.TO_MICROS, Simple.INT64, timestamp);
  }

  static Scalar timestamp(Scalar micros) {
    return Scalar.call(ScalarFunction.FROM_MICROS, Simple.TIMESTAMP, micros);
  }

  static Scalar days(Scalar date) {
    return Scalar.call(ScalarFunction.DAYS_BETWEEN, Simple.INT32, date, FIRST_DAY);
  }

  static Scalar date(Scalar days) {
    return Scalar.call(ScalarFunction.ADD_DAYS, Simple.DATE, FIRST_DAY, days.cast(Simple.INT32));
  }

  static Scalar plus(Scalar count, long addend) {
    return addend == 0 ? count.cast(Simple.INT64) : apply(ScalarFunction.ADD, count, addend);
  }

  static Scalar times(Scalar count, long factor) {
    return factor == 1 ? count.cast(Simple.INT64) : apply(ScalarFunction.MULTIPLY, count, factor);
  }

  /** The whole units on a clock that is ahead by an offset, rounded down. */
  static Scalar units(Scalar micros, long offset, long unit) {
    return unit == 1
        ? plus(micros, offset)
        : plus(biasedUnits(micros, offset, unit, unit), -bias(unit) / unit);
  }

  /** When the unit began, on such a clock. */
  static Scalar start(Scalar micros, long offset, long unit) {
    return plus(times(biasedUnits(micros, offset, unit, unit), unit), -bias(unit) - offset);
  }

  /** The whole units since a cycle began, on such a clock. */
  static Scalar part(Scalar count, long offset, long unit, long cycle) {
    return apply(ScalarFunction.REMAINDER, biasedUnits(count, offset, unit, cycle), cycle / unit)
        .cast(Simple.INT32);
  }

  static Scalar apply(ScalarFunction function, Scalar count, long constant) {
    return Scalar.call(
        function,
        Simple.INT64,
        count.cast(Simple.INT64),
        Scalar.of(new Constant(Simple.INT64, constant)));
  }

  /** The engine's division rounds toward zero, so whole cycles first make the time positive. */
  private static Scalar biasedUnits(Scalar count, long offset, long unit, long cycle) {
    return apply(ScalarFunction.UNSIGNED_QUOTIENT, plus(count, bias(cycle) + offset), unit);
  }

  private static long bias(long cycle) {
    return (1L << 62) / cycle * cycle;
  }
}
