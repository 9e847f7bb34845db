package dev.bellows.translate;

import dev.bellows.engine.plan.Scalar;
import dev.bellows.values.Days;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.PreciseTimestampConversion;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.LongType;

/** The arithmetic on microseconds that Spark rewrites {@code window} to. */
final class TimeWindows {
  private TimeWindows() {}

  static Scalar convert(PreciseTimestampConversion call, Expressions scope) {
    Scalar value = scope.translate(call.child());
    return call.dataType() instanceof LongType ? Epoch.micros(value) : Epoch.timestamp(value);
  }

  /** The bound of a window does not overflow in practice, and wrapping would cost 128 bits. */
  static boolean isBound(Expression value) {
    Expression first = value;
    while (first instanceof Add || first instanceof Subtract) {
      first = ((BinaryArithmetic) first).left();
    }
    return first instanceof PreciseTimestampConversion && value.dataType() instanceof LongType;
  }

  /**
   * Rounds a time down with one division, where Spark has {@code t - CASE WHEN r < 0 THEN r + slide
   * ELSE r END} with {@code r = (t - start) % slide}.
   */
  static Optional<Scalar> lastStart(Subtract call, Expressions scope) {
    if (call.left() instanceof PreciseTimestampConversion time
        && call.right() instanceof CaseWhen choice
        && choice.branches().size() == 1
        && choice.elseValue().isDefined()
        && choice.elseValue().get() instanceof Remainder rest
        && choice
            .branches()
            .head()
            ._1()
            .equals(new LessThan(rest, new Literal(0L, DataTypes.LongType)))
        && choice.branches().head()._2() instanceof Add raised
        && raised.left().equals(rest)
        && raised.right().equals(rest.right())
        && rest.right() instanceof Literal divisor
        && divisor.value() instanceof Long slide
        && rest.left() instanceof Subtract elapsed
        && elapsed.left().equals(time)
        && elapsed.right() instanceof Literal origin
        && origin.value() instanceof Long start
        && slide > 0
        && Days.isModerate(slide)
        && Days.isModerate(start)) {
      return Optional.of(Epoch.start(scope.translate(time), -start, slide));
    }
    return Optional.empty();
  }
}
