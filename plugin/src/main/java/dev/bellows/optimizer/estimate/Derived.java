package dev.bellows.optimizer.estimate;

import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.DayOfMonth;
import org.apache.spark.sql.catalyst.expressions.DayOfWeek;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Hour;
import org.apache.spark.sql.catalyst.expressions.IntegralDivide;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Month;
import org.apache.spark.sql.catalyst.expressions.Pmod;
import org.apache.spark.sql.catalyst.expressions.Quarter;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.Year;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.IntegralType;

/** Functions that put their argument's values into few buckets, as people do to group by them. */
final class Derived {
  private static final Map<Class<?>, Integer> CYCLES =
      Map.of(
          Quarter.class,
          4,
          Month.class,
          12,
          DayOfWeek.class,
          7,
          DayOfMonth.class,
          31,
          Hour.class,
          24);

  private static final double DAYS_PER_YEAR = 365;

  private Derived() {}

  /** The most distinct values that a call can give, or infinity. */
  static double mostValues(Expression call, Function<Expression, ColumnEstimate> values) {
    if (call.dataType() instanceof BooleanType) {
      return 2;
    }
    if (call instanceof Year year) {
      return buckets(values.apply(year.child()), DAYS_PER_YEAR);
    }
    if (call.dataType() instanceof IntegralType
        && call.children().size() == 2
        && call.children().last() instanceof Literal divisor
        && divisor.value() instanceof Number number) {
      double size = Math.max(1, Math.abs(number.doubleValue()));
      if (call instanceof Remainder || call instanceof Pmod) {
        return size;
      }
      if (call instanceof IntegralDivide) {
        return buckets(values.apply(call.children().head()), size);
      }
    }
    Integer cycle = CYCLES.get(call.getClass());
    return cycle == null ? Double.POSITIVE_INFINITY : cycle;
  }

  private static double buckets(ColumnEstimate values, double width) {
    double range = values.max() - values.min();
    return Double.isNaN(range) ? Double.POSITIVE_INFINITY : range / width + 1;
  }
}
