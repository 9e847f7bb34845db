package dev.bellows.replay;

import dev.bellows.columnar.Types;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.optimizer.filter.KeyTest;
import dev.bellows.plan.UserCode;
import dev.bellows.translate.Aggregates;
import dev.bellows.translate.OrderSensitivity;
import dev.bellows.translate.RowOrder;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;

/**
 * How a task replays after its commit point, when its first batch has left: how it tells which of
 * Spark's rows it has given already.
 */
public enum LateReplay {
  /** Spark's operators give the same rows in the same order, so the first ones are skipped. */
  BY_POSITION,
  /** They give the same rows in another order, so {@link GivenRows} are taken out by value. */
  BY_VALUE,
  /** They may give other rows, or count them twice. The task gives nothing until it has all. */
  IMPOSSIBLE;

  /** For a fragment whose subqueries have become literals, and the leaves that it reads. */
  public static LateReplay of(SparkPlan operators, List<Rereading> inputs) {
    if (inputs.contains(Rereading.UNKNOWN)
        || UserCode.isIn(operators)
        || Trees.any(operators, LateReplay::mayKeepOtherRows)) {
      return IMPOSSIBLE;
    }
    if (RowOrder.isSameAsSparks(operators) && !inputs.contains(Rereading.SAME_ROWS)) {
      return BY_POSITION;
    }
    return OrderSensitivity.isRepeatable(operators)
            && !Trees.any(operators, LateReplay::choosesAZero)
            && !Trees.any(
                operators,
                node -> node instanceof BaseAggregateExec partial && Aggregates.isPartial(partial))
            && Scala.list(operators.output()).stream()
                .noneMatch(column -> Types.holdsOpaque(column.dataType()))
        ? BY_VALUE
        : IMPOSSIBLE;
  }

  /** A dynamic filter that drops little turns itself off, a little later in the engine. */
  private static boolean mayKeepOtherRows(SparkPlan operator) {
    return Trees.expressions(operator).stream()
        .anyMatch(part -> !part.deterministic() || KeyTest.in(part).isPresent());
  }

  /** Of 0.0 and -0.0, which are equal, the least or greatest is whichever comes first or last. */
  private static boolean choosesAZero(SparkPlan operator) {
    return Trees.expressions(operator).stream()
        .anyMatch(
            call ->
                (call instanceof Min || call instanceof Max)
                    && call.dataType()
                        .existsRecursively(
                            type -> type instanceof DoubleType || type instanceof FloatType));
  }
}
