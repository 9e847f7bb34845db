package dev.bellows.benchmarks.answer;

import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How closely floating-point values must agree. Every other value must always be exact. */
public enum Precision {
  EXACT,
  /** For floating-point aggregates, whose last digits depend on the order of the rows. */
  LAST_DIGITS_MAY_DIFFER;

  static final double FLOAT_TOLERANCE = 1e-6;
  private static final double DOUBLE_TOLERANCE = 1e-9;

  boolean matches(AnswerRow left, AnswerRow right) {
    return left.equals(right) || (this != EXACT && isClose(left.cells(), right.cells()));
  }

  private static boolean isClose(@Nullable Object left, @Nullable Object right) {
    if (left instanceof List<?> a && right instanceof List<?> b) {
      return a.size() == b.size()
          && IntStream.range(0, a.size()).allMatch(i -> isClose(a.get(i), b.get(i)));
    } else if (left instanceof Double a && right instanceof Double b) {
      return isWithin(a, b, DOUBLE_TOLERANCE);
    } else if (left instanceof Float a && right instanceof Float b) {
      return isWithin(a, b, FLOAT_TOLERANCE);
    }
    return Objects.equals(left, right);
  }

  private static boolean isWithin(double a, double b, double tolerance) {
    if (!Double.isFinite(a) || !Double.isFinite(b)) {
      return Double.compare(a, b) == 0;
    }
    return Math.abs(a - b) <= tolerance * Math.max(Math.abs(a), Math.abs(b));
  }
}
