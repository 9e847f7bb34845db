package dev.bellows.plan;

import dev.bellows.interop.Trees;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.ApplyFunctionExpression;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Finds users' functions. Whatever they declare, they may give a new value or count in an
 * accumulator each time, so each must be called as Spark would call it.
 */
public final class UserCode {
  /** Spark's own functions, Iceberg's partition transforms, and the dynamic filters. */
  private static final List<String> KNOWN_PACKAGES =
      List.of(
          "org.apache.spark.",
          "org.apache.iceberg.spark.functions.",
          "dev.bellows.optimizer.filter.");

  private UserCode() {}

  public static boolean isIn(Expression expression) {
    return Trees.any(expression, UserCode::isCall);
  }

  /** The expression must hold one. */
  public static Expression firstIn(Expression expression) {
    return Trees.nodes(expression).stream().filter(UserCode::isCall).findFirst().orElseThrow();
  }

  /** In any operator of the tree. */
  public static boolean isIn(SparkPlan plan) {
    return Trees.any(plan, operator -> operator.expressions().exists(UserCode::isIn));
  }

  private static boolean isCall(Expression call) {
    return call instanceof UserDefinedExpression
        || call instanceof ApplyFunctionExpression
        || isForeign(call.getClass())
        || (call instanceof StaticInvoke method && isForeign(method.staticObject()))
        || (call instanceof Invoke method
            && method.targetObject() instanceof Literal target
            && target.value() != null
            && isForeign(target.value().getClass()));
  }

  private static boolean isForeign(Class<?> type) {
    return KNOWN_PACKAGES.stream().noneMatch(type.getName()::startsWith);
  }
}
