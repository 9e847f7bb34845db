package dev.bellows.optimizer;

import dev.bellows.interop.Trees;
import dev.bellows.translate.FunctionTable;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.HashExpression;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;

/** Which expressions can fail, and so must not see rows that Spark would not show them. */
public final class FallibleExpressions {
  private FallibleExpressions() {}

  public static boolean anywhere(Expression expression) {
    return Trees.any(expression, FallibleExpressions::byItself);
  }

  /** Given that its arguments do not fail. A function that is not known here may. */
  public static boolean byItself(Expression call) {
    boolean cannotFail =
        call instanceof Alias
            || call instanceof Attribute
            || call instanceof Literal
            || call instanceof LambdaFunction
            || call instanceof NamedLambdaVariable
            || call instanceof PlanExpression<?>
            || call instanceof GetStructField
            || call instanceof HashExpression<?>;
    return !cannotFail && FunctionTable.mayFail(call);
  }
}
