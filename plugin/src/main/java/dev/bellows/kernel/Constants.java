package dev.bellows.kernel;

import dev.bellows.engine.plan.UnsupportedPlanException;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Reads the arguments that a kernel binds when it is made. Each throws the reason for any other.
 */
public final class Constants {
  private Constants() {}

  public static String text(Expression argument, String reason) {
    return value(argument, UTF8String.class, reason).toString();
  }

  public static int integer(Expression argument, String reason) {
    return value(argument, Integer.class, reason);
  }

  public static <T> T value(Expression argument, Class<T> type, String reason) {
    if (argument instanceof Literal literal && type.isInstance(literal.value())) {
      return type.cast(literal.value());
    }
    throw new UnsupportedPlanException(reason);
  }
}
