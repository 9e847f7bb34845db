package dev.bellows.translate;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Decimal;
import dev.bellows.engine.plan.ValueType.Simple;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IntegralDivide;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Pmod;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.Round;
import org.apache.spark.sql.catalyst.expressions.ShiftRight;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import scala.Enumeration;

/**
 * Arithmetic in the engine. What is routine with ANSI off, integers that wrap and division by zero,
 * is native. Any other overflow fails, and the replay gives Spark's null or error.
 */
final class Arithmetic {
  private Arithmetic() {}

  static Scalar add(Add add, Expressions scope) {
    return binary(add, ScalarFunction.ADD, ScalarFunction.WRAPPING_ADD, scope);
  }

  static Scalar subtract(Subtract subtract, Expressions scope) {
    return TimeWindows.lastStart(subtract, scope)
        .orElseGet(
            () ->
                binary(subtract, ScalarFunction.SUBTRACT, ScalarFunction.WRAPPING_SUBTRACT, scope));
  }

  static Scalar multiply(Multiply multiply, Expressions scope) {
    if (Types.of(multiply.left().dataType()) instanceof Decimal left
        && Types.of(multiply.right().dataType()) instanceof Decimal right
        && left.scale() + right.scale() > ((Decimal) Types.of(multiply.dataType())).scale()
        && left.scale() + right.scale() > Decimal.MAX_LONG_PRECISION) {
      // Spark rounds such a product to fit. Its exact form would seldom fit in the engine.
      throw new UnsupportedPlanException("a product of decimals that needs over 38 digits");
    }
    return binary(multiply, ScalarFunction.MULTIPLY, ScalarFunction.WRAPPING_MULTIPLY, scope);
  }

  static Scalar divide(Divide divide, Expressions scope) {
    return division(divide, ScalarFunction.DIVIDE, scope);
  }

  static Scalar remainder(Remainder remainder, Expressions scope) {
    if (!Types.of(remainder.dataType()).isInteger()) {
      throw new UnsupportedPlanException("the remainder of " + remainder.dataType().simpleString());
    }
    return division(remainder, ScalarFunction.REMAINDER, scope);
  }

  static Scalar quotient(IntegralDivide divide, Expressions scope) {
    if (Types.of(divide.left().dataType()) != Simple.INT64) {
      throw new UnsupportedPlanException("div of " + divide.left().dataType().simpleString());
    }
    return division(divide, ScalarFunction.QUOTIENT, scope);
  }

  static Scalar modulus(Pmod pmod, Expressions scope) {
    ValueType type = Types.of(pmod.dataType());
    // The engine adds the divisor to a remainder, which must fit.
    if (!type.isInteger()
        || !(pmod.right() instanceof Literal literal
            && literal.value() instanceof Number divisor
            && divisor.longValue() > 0
            && divisor.longValue() < 1L << (Byte.SIZE * pmod.dataType().defaultSize() - 2))) {
      throw new UnsupportedPlanException("pmod, except of an integer by a positive constant");
    }
    return Scalar.call(ScalarFunction.MODULUS, type, scope.arguments(pmod));
  }

  /** AQE leaves casts of null unfolded, and their null has no type. */
  static boolean isNull(Expression call) {
    return call instanceof Cast cast
        && cast.child() instanceof Literal literal
        && literal.value() == null;
  }

  /** For a decimal, Spark's result type has just the digits that are kept. */
  static Scalar round(Round round, Expressions scope) {
    if (!(Types.of(round.dataType()) instanceof Decimal type)
        || !(round.scale() instanceof Literal digits
            && digits.value() instanceof Integer kept
            && kept >= 0)) {
      throw new UnsupportedPlanException("round, except of a decimal to 0 or more places");
    }
    return scope.translate(round.child()).cast(type);
  }

  static Scalar extreme(Expression call, ScalarFunction function, Expressions scope) {
    ValueType type = Types.of(call.dataType());
    if (type.isFloatingPoint()) {
      // Of 0.0 and -0.0 Spark keeps the first.
      throw new UnsupportedPlanException(call.prettyName() + " of floating-point numbers");
    }
    return Scalar.call(function, type, scope.arguments(call));
  }

  static Scalar shiftRight(ShiftRight shift, Expressions scope) {
    if (!(shift.right() instanceof Literal literal
        && literal.value() instanceof Integer distance)) {
      throw new UnsupportedPlanException("a shift by a distance that is not a constant");
    }
    Scalar value = scope.translate(shift.left());
    int width = Byte.SIZE * shift.dataType().defaultSize();
    return Scalar.call(
        ScalarFunction.SHIFT_RIGHT,
        value.type(),
        value,
        Conditions.integer(distance & (width - 1)));
  }

  /** Throws for the {@code try_} functions, whose failures are routine and would all replay. */
  static boolean wraps(Enumeration.Value mode) {
    if (mode.equals(EvalMode.TRY())) {
      throw new UnsupportedPlanException("a try_ function");
    }
    return mode.equals(EvalMode.LEGACY());
  }

  private static Scalar binary(
      BinaryArithmetic call, ScalarFunction checked, ScalarFunction wrapping, Expressions scope) {
    ValueType type = Types.of(call.dataType());
    if (Failures.alwaysFits(call) || TimeWindows.isBound(call)) {
      return Scalar.call(checked, type, scope.arguments(call));
    }
    ScalarFunction function = wraps(call.evalMode()) && type.isInteger() ? wrapping : checked;
    return Scalar.call(function, type, scope.arguments(call));
  }

  private static Scalar division(
      BinaryArithmetic call, ScalarFunction function, Expressions scope) {
    Scalar divisor = scope.translate(call.right());
    if (!call.evalMode().equals(EvalMode.ANSI())) {
      divisor = nullIfZero(divisor);
    }
    return Scalar.call(function, Types.of(call.dataType()), scope.translate(call.left()), divisor);
  }

  static Scalar nullIfZero(Scalar value) {
    return Scalar.call(ScalarFunction.NULL_IF_ZERO, value.type(), value);
  }
}
