package dev.bellows.translate;

import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.kernel.number.ArithmeticKernels;
import dev.bellows.kernel.number.RoundingKernels;
import dev.bellows.kernel.number.WideSigns;
import java.math.RoundingMode;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.BRound;
import org.apache.spark.sql.catalyst.expressions.BitwiseAnd;
import org.apache.spark.sql.catalyst.expressions.BitwiseOr;
import org.apache.spark.sql.catalyst.expressions.BitwiseXor;
import org.apache.spark.sql.catalyst.expressions.Ceil;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.Floor;
import org.apache.spark.sql.catalyst.expressions.Greatest;
import org.apache.spark.sql.catalyst.expressions.IntegralDivide;
import org.apache.spark.sql.catalyst.expressions.Least;
import org.apache.spark.sql.catalyst.expressions.MakeDecimal;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Pmod;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.Round;
import org.apache.spark.sql.catalyst.expressions.RoundCeil;
import org.apache.spark.sql.catalyst.expressions.RoundFloor;
import org.apache.spark.sql.catalyst.expressions.ShiftRight;
import org.apache.spark.sql.catalyst.expressions.Sqrt;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.NumericType;

/** Arithmetic and rounding. */
final class MathFunctions {
  private MathFunctions() {}

  static void addTo(FunctionEntries table) {
    table
        .add(Add.class)
        .engine(Arithmetic::add)
        .kernel(ArithmeticKernels::add)
        .cannotFailIf(Failures::wrapsOrFits)
        .signature("number: {try_add;try_subtract;try_multiply}($T, $T)")
        .example("try_add(i, n)");
    table
        .add(Subtract.class)
        .engine(Arithmetic::subtract)
        .kernel(ArithmeticKernels::subtract)
        .cannotFailIf(Failures::wrapsOrFits);
    table
        .add(Multiply.class)
        .engine(Arithmetic::multiply)
        .kernel(ArithmeticKernels::multiply)
        .cannotFailIf(Failures::wrapsOrFits);
    table.add(Divide.class).engine(Arithmetic::divide).cannotFailIf(Failures::dividesSafely);
    table
        .add(Remainder.class)
        .engine(Arithmetic::remainder)
        .kernel(ArithmeticKernels::remainder)
        .cannotFailIf(Failures::dividesSafely)
        .example("d % 7");
    table
        .add(IntegralDivide.class)
        .engine(Arithmetic::quotient)
        .cannotFailIf(Failures::dividesSafely);
    table
        .add(Pmod.class)
        .engine(Arithmetic::modulus)
        .kernel(ArithmeticKernels::modulus)
        .cannotFailIf(Failures::dividesSafely)
        .example("pmod(i, n)");
    table
        .add(UnaryMinus.class)
        .when(minus -> minus.dataType() instanceof AnsiIntervalType)
        .direct(ScalarFunction.NEGATE)
        .forAnyType();
    table
        .add(UnaryMinus.class)
        .when(minus -> WideSigns.mayRound(minus.dataType()))
        .kernel(minus -> WideSigns::negate);
    table
        .add(UnaryMinus.class)
        .direct(ScalarFunction.NEGATE)
        .cannotFailIf(minus -> !minus.failOnError() && minus.dataType() instanceof NumericType);
    table
        .add(Abs.class)
        .when(abs -> WideSigns.mayRound(abs.dataType()))
        .kernel(abs -> WideSigns::abs);
    table
        .add(Abs.class)
        .direct(ScalarFunction.ABS)
        .cannotFailIf(abs -> !abs.failOnError() && abs.dataType() instanceof NumericType);
    table.add(Sqrt.class).direct(ScalarFunction.SQRT).cannotFail();
    addRounding(table);
    table
        .add(Greatest.class)
        .forComparableTypes()
        .engine((call, scope) -> Arithmetic.extreme(call, ScalarFunction.GREATEST, scope))
        .cannotFail();
    table
        .add(Least.class)
        .forComparableTypes()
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

  private static void addRounding(FunctionEntries table) {
    table
        .add(Round.class)
        .engine(Arithmetic::round)
        .kernel(call -> RoundingKernels.toPlaces(call, RoundingMode.HALF_UP))
        .signature("number: {round;bround}($T{;, 1;, 2;, -1;, 7})")
        .example("round(d, 2)", "round(i, -2)");
    table
        .add(BRound.class)
        .kernel(call -> RoundingKernels.toPlaces(call, RoundingMode.HALF_EVEN))
        .example("bround(d, 1)", "bround(m, 1)");
    table
        .add(Floor.class)
        .named("floor")
        .kernel(call -> RoundingKernels.toWhole(call, RoundingMode.FLOOR))
        .signature("long: {floor;ceil}($double)", "decimal: {floor;ceil}($decimal{;, 1;, -1})")
        .example("floor(d)", "floor(m)");
    table
        .add(Ceil.class)
        .named("ceil", "ceiling")
        .kernel(call -> RoundingKernels.toWhole(call, RoundingMode.CEILING))
        .example("ceil(d)");
    table.add(RoundFloor.class).kernel(call -> RoundingKernels.toPlaces(call, RoundingMode.FLOOR));
    table.add(RoundCeil.class).kernel(call -> RoundingKernels.toPlaces(call, RoundingMode.CEILING));
  }
}
