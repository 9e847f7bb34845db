package dev.bellows.translate;

import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.plan.UserCode;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ConditionalExpression;
import org.apache.spark.sql.catalyst.expressions.Elt;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.types.BinaryType;

/**
 * Finds the parts of an expression for Spark's code that the engine may compute beforehand: those
 * that Spark computes for every row, unless an earlier argument is null. A failure there is
 * replayed, as anywhere.
 */
final class EagerArguments {
  private EagerArguments() {}

  static List<Expression> of(Expression call) {
    if (call instanceof TryEval || call instanceof LambdaFunction) {
      return List.of();
    } else if (call instanceof ConditionalExpression choice) {
      return Scala.list(choice.alwaysEvaluatedInputs());
    } else if (call instanceof And || call instanceof Or || call instanceof Elt) {
      return List.of(call.children().head());
    }
    return Trees.children(call);
  }

  /**
   * Bytes that are cast to text may be no UTF-8, which Spark's code can hold and the engine not.
   */
  static boolean mayMove(Expression argument) {
    return argument.children().nonEmpty()
        && argument.references().nonEmpty()
        && !UserCode.isIn(argument)
        && !Trees.any(
            argument,
            part -> part instanceof Cast cast && cast.child().dataType() instanceof BinaryType);
  }
}
