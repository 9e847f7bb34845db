package dev.bellows.kernel.number;

import dev.bellows.engine.CallbackVector;
import dev.bellows.kernel.Kernel;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

/** Functions of doubles. The engine's own differ from Java's in their last digits. */
public final class RealKernels {
  private RealKernels() {}

  public static Kernel unary(DoubleUnaryOperator function) {
    return (arguments, row, result) ->
        set(result, row, function.applyAsDouble(real(arguments[0], row)));
  }

  public static Kernel binary(DoubleBinaryOperator function) {
    return (arguments, row, result) ->
        set(result, row, function.applyAsDouble(real(arguments[0], row), real(arguments[1], row)));
  }

  /** A logarithm is null unless each argument is above a bound. */
  public static Kernel nullUpTo(double bound, Kernel logarithm) {
    return (arguments, row, result) -> {
      for (CallbackVector argument : arguments) {
        if (real(argument, row) <= bound) {
          result.setNull(row);
          return true;
        }
      }
      return logarithm.compute(arguments, row, result);
    };
  }

  private static double real(CallbackVector argument, int row) {
    return Double.longBitsToDouble(argument.bits(row));
  }

  private static boolean set(CallbackVector result, int row, double value) {
    result.setBits(row, Double.doubleToRawLongBits(value));
    return true;
  }
}
