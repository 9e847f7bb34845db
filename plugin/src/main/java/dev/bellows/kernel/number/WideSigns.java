package dev.bellows.kernel.number;

import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.kernel.Kernel;
import java.math.BigInteger;
import java.math.MathContext;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;

/**
 * Negation and the absolute value of wide decimals. Spark negates as Scala does, which rounds to 34
 * digits, so longer values are declined.
 */
public final class WideSigns {
  private static final int KEPT_DIGITS = MathContext.DECIMAL128.getPrecision();
  private static final long UPPER_BOUND =
      BigInteger.TEN.pow(KEPT_DIGITS).shiftRight(Long.SIZE).longValueExact();

  private WideSigns() {}

  public static boolean mayRound(DataType type) {
    return type instanceof DecimalType decimal && decimal.precision() > KEPT_DIGITS;
  }

  public static Kernel negate(DataType type) {
    checkWide(type);
    return (arguments, row, result) -> setNegated(arguments[0], row, result);
  }

  public static Kernel abs(DataType type) {
    checkWide(type);
    return (arguments, row, result) -> {
      CallbackVector value = arguments[0];
      if (value.upperBits(row) < 0) {
        return setNegated(value, row, result);
      }
      result.setBits(row, value.bits(row));
      result.setUpperBits(row, value.upperBits(row));
      return true;
    };
  }

  private static boolean setNegated(CallbackVector value, int row, CallbackVector result) {
    long upper = value.upperBits(row);
    long lower = value.bits(row);
    result.setBits(row, -lower);
    result.setUpperBits(row, lower == 0 ? -upper : ~upper);
    return Math.abs(upper) < UPPER_BOUND;
  }

  private static void checkWide(DataType type) {
    if (!mayRound(type)) {
      throw new UnsupportedPlanException("negating " + type.simpleString());
    }
  }
}
