package dev.bellows.kernel.number;

import static dev.bellows.values.Digits.DECLINED;

import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.kernel.Formulas;
import dev.bellows.kernel.Kernel;
import dev.bellows.values.Rounding;
import java.math.RoundingMode;
import java.util.function.LongBinaryOperator;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.types.DoubleType;

/**
 * The arithmetic that the engine lacks, such as that of the {@code try_} functions. An overflow and
 * a divisor of zero are left to Spark's code, so the mode does not matter.
 */
public final class ArithmeticKernels {
  private ArithmeticKernels() {}

  public static Kernel add(BinaryArithmetic call) {
    return aligned(call, ArithmeticKernels::sum);
  }

  public static Kernel subtract(BinaryArithmetic call) {
    return aligned(call, (left, right) -> sum(left, -right));
  }

  public static Kernel multiply(BinaryArithmetic call) {
    int scale = Numbers.scale(call.left().dataType()) + Numbers.scale(call.right().dataType());
    checkExact(call, scale);
    return Formulas.binary(call, Rounding::multiply);
  }

  public static Kernel remainder(BinaryArithmetic call) {
    if (call.dataType() instanceof DoubleType) {
      return Formulas.binary(
          call,
          (left, right) -> {
            double divisor = Double.longBitsToDouble(right);
            return divisor == 0
                ? DECLINED
                : Double.doubleToRawLongBits(Double.longBitsToDouble(left) % divisor);
          });
    }
    return aligned(call, (left, right) -> right == 0 ? DECLINED : left % right);
  }

  public static Kernel modulus(BinaryArithmetic call) {
    return aligned(call, (left, right) -> right <= 0 ? DECLINED : Math.floorMod(left, right));
  }

  private static long sum(long left, long right) {
    long sum = left + right;
    return ((left ^ sum) & (right ^ sum)) < 0 ? DECLINED : sum;
  }

  /** Over both arguments at the scale of the result. */
  private static Kernel aligned(BinaryArithmetic call, LongBinaryOperator formula) {
    int leftScale = Numbers.scale(call.left().dataType());
    int rightScale = Numbers.scale(call.right().dataType());
    int scale = Math.max(leftScale, rightScale);
    checkExact(call, scale);
    return Formulas.binary(
        call,
        (first, second) -> {
          long left = Rounding.rescale(first, scale - leftScale, RoundingMode.DOWN);
          long right = Rounding.rescale(second, scale - rightScale, RoundingMode.DOWN);
          return left == DECLINED || right == DECLINED
              ? DECLINED
              : formula.applyAsLong(left, right);
        });
  }

  private static void checkExact(BinaryArithmetic call, int scale) {
    if (!Numbers.isExact(call.dataType()) || Numbers.scale(call.dataType()) != scale) {
      throw new UnsupportedPlanException(
          "the operator %s of %s and %s"
              .formatted(
                  call.symbol(),
                  call.left().dataType().simpleString(),
                  call.right().dataType().simpleString()));
    }
  }
}
