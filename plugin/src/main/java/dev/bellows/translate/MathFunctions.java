package dev.bellows.translate;

import dev.bellows.engine.plan.ScalarFunction;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.BitwiseAnd;
import org.apache.spark.sql.catalyst.expressions.BitwiseOr;
import org.apache.spark.sql.catalyst.expressions.BitwiseXor;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.Greatest;
import org.apache.spark.sql.catalyst.expressions.IntegralDivide;
import org.apache.spark.sql.catalyst.expressions.Least;
import org.apache.spark.sql.catalyst.expressions.MakeDecimal;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Pmod;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.Round;
import org.apache.spark.sql.catalyst.expressions.ShiftRight;
import org.apache.spark.sql.catalyst.expressions.Sqrt;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero;
import org.apache.spark.sql.types.NumericType;

/** Arithmetic and functions of numbers. */
final class MathFunctions {
  private MathFunctions() {}

  static void addTo(FunctionEntries table) {
    table.add(Add.class).engine(Arithmetic::add).cannotFailIf(Failures::wrapsOrFits);
    table.add(Subtract.class).engine(Arithmetic::subtract).cannotFailIf(Failures::wrapsOrFits);
    table.add(Multiply.class).engine(Arithmetic::multiply).cannotFailIf(Failures::wrapsOrFits);
    table.add(Divide.class).engine(Arithmetic::divide).cannotFailIf(Failures::dividesSafely);
    table.add(Remainder.class).engine(Arithmetic::remainder).cannotFailIf(Failures::dividesSafely);
    table
        .add(IntegralDivide.class)
        .engine(Arithmetic::quotient)
        .cannotFailIf(Failures::dividesSafely);
    table.add(Pmod.class).engine(Arithmetic::modulus).cannotFailIf(Failures::dividesSafely);
    table
        .add(UnaryMinus.class)
        .direct(ScalarFunction.NEGATE)
        .cannotFailIf(minus -> !minus.failOnError() && minus.dataType() instanceof NumericType);
    table
        .add(Abs.class)
        .direct(ScalarFunction.ABS)
        .cannotFailIf(abs -> !abs.failOnError() && abs.dataType() instanceof NumericType);
    table.add(Sqrt.class).direct(ScalarFunction.SQRT).cannotFail();
    table.add(Round.class).engine(Arithmetic::round);
    table
        .add(Greatest.class)
        .engine((call, scope) -> Arithmetic.extreme(call, ScalarFunction.GREATEST, scope))
        .cannotFail();
    table
        .add(Least.class)
        .engine((call, scope) -> Arithmetic.extreme(call, ScalarFunction.LEAST, scope))
        .cannotFail();
    table.add(BitwiseAnd.class).direct(ScalarFunction.BITWISE_AND).cannotFail();
    table.add(BitwiseOr.class).direct(ScalarFunction.BITWISE_OR).cannotFail();
    table.add(BitwiseXor.class).direct(ScalarFunction.BITWISE_XOR).cannotFail();
    table.add(ShiftRight.class).engine(Arithmetic::shiftRight).cannotFail();
    table.add(UnscaledValue.class).direct(ScalarFunction.UNSCALED_VALUE).cannotFail();
    table
        .add(MakeDecimal.class)
        .direct(ScalarFunction.FROM_UNSCALED)
        .cannotFailIf(MakeDecimal::nullOnOverflow);
    table.add(NormalizeNaNAndZero.class).direct(ScalarFunction.NORMALIZE_ZERO).cannotFail();
  }
}
