package dev.bellows.optimizer;

import dev.bellows.interop.Trees;
import dev.bellows.translate.FunctionTable;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.HashExpression;
import org.apache.spark.sql.catalyst.expressions.IntegralDivide;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Lower;
import org.apache.spark.sql.catalyst.expressions.MakeDecimal;
import org.apache.spark.sql.catalyst.expressions.Md5;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.Pmod;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.Round;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.expressions.Upper;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;

/** Which expressions can fail, and so must not see rows that Spark would not show them. */
public final class Raising {
  private Raising() {}

  public static boolean anywhere(Expression expression) {
    return Trees.any(expression, Raising::byItself);
  }

  /** Given that its arguments do not fail. A function that is not known here may. */
  public static boolean byItself(Expression call) {
    if (call instanceof Alias
        || call instanceof Attribute
        || call instanceof Literal
        || call instanceof PlanExpression<?>
        || call instanceof GetStructField
        || call instanceof HashExpression<?>
        || call instanceof Md5
        || call instanceof Upper
        || call instanceof Lower
        || dividesSafely(call)) {
      return false;
    }
    return !FunctionTable.kinds().contains(call.getClass())
        || call instanceof Round
        || (call instanceof Like like && !like.right().foldable())
        || (call instanceof BinaryArithmetic math
            && math.evalMode().equals(EvalMode.ANSI())
            && !alwaysFits(math))
        || (call instanceof Cast cast
            && cast.evalMode().equals(EvalMode.ANSI())
            && !Cast.canUpCast(cast.child().dataType(), cast.dataType()))
        || (call instanceof UnaryMinus minus && minus.failOnError())
        || (call instanceof Abs abs && abs.failOnError())
        || (call instanceof MakeDecimal decimal && !decimal.nullOnOverflow());
  }

  /** Only a divisor of 0 fails, and of -1 with the least dividend. */
  private static boolean dividesSafely(Expression call) {
    boolean divides =
        call instanceof Remainder
            || call instanceof Pmod
            || call instanceof IntegralDivide
            || call instanceof Divide;
    return divides
        && call.children().last() instanceof Literal divisor
        && divisor.value() instanceof Number number
        && number.doubleValue() > 0;
  }

  private static boolean alwaysFits(BinaryArithmetic math) {
    return (math instanceof Add || math instanceof Subtract || math instanceof Multiply)
        && (math.dataType() instanceof DoubleType
            || (math.dataType() instanceof DecimalType type
                && type.precision() < DecimalType.MAX_PRECISION()));
  }
}
