package dev.bellows.kernel.number;

import dev.bellows.engine.CallbackVector;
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

  public static boolean negate(CallbackVector[] arguments, int row, CallbackVector result) {
    long upper = arguments[0].upperBits(row);
    long lower = arguments[0].bits(row);
    result.setBits(row, -lower);
    result.setUpperBits(row, lower == 0 ? -upper : ~upper);
    return Math.abs(upper) < UPPER_BOUND;
  }

  public static boolean abs(CallbackVector[] arguments, int row, CallbackVector result) {
    long upper = arguments[0].upperBits(row);
    if (upper < 0) {
      return negate(arguments, row, result);
    }
    result.setBits(row, arguments[0].bits(row));
    result.setUpperBits(row, upper);
    return true;
  }
}
