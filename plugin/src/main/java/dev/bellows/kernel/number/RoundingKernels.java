package dev.bellows.kernel.number;

import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.kernel.Constants;
import dev.bellows.kernel.Formulas;
import dev.bellows.kernel.Kernel;
import dev.bellows.values.Rounding;
import java.math.RoundingMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RoundBase;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;

/** {@code round}, {@code bround}, {@code floor} and {@code ceil}. */
public final class RoundingKernels {
  private static final int MAX_PLACES = 38;

  private RoundingKernels() {}

  /** {@code floor} or {@code ceil} of one argument. */
  public static Kernel toWhole(Expression call, RoundingMode mode) {
    if (!(call.children().head().dataType() instanceof DoubleType)) {
      return exact(call, 0, mode);
    }
    return mode == RoundingMode.FLOOR
        ? Formulas.unary(call, bits -> Numbers.truncate(Math.floor(Double.longBitsToDouble(bits))))
        : Formulas.unary(call, bits -> Numbers.truncate(Math.ceil(Double.longBitsToDouble(bits))));
  }

  public static Kernel toPlaces(RoundBase call, RoundingMode mode) {
    String reason = call.prettyName() + ", except to a constant of at most 38 places";
    int places = Constants.integer(call.right(), reason);
    if (places < -MAX_PLACES || places > MAX_PLACES) {
      throw new UnsupportedPlanException(reason);
    }
    DataType type = call.left().dataType();
    if (Numbers.isExact(type)) {
      return exact(call, places, mode);
    }
    // Spark gives floor and ceil a decimal.
    boolean tiesToEven = mode == RoundingMode.HALF_EVEN;
    boolean isFloat = type instanceof FloatType;
    return Formulas.unary(
        call,
        bits -> {
          long unscaled = Rounding.toUnscaled(Numbers.real(bits, isFloat), places, tiesToEven);
          return isFloat
              ? Rounding.toFloatBits(unscaled, places)
              : Rounding.toDoubleBits(unscaled, places);
        });
  }

  private static Kernel exact(Expression call, int places, RoundingMode mode) {
    int scale = Numbers.scale(call.children().head().dataType());
    int kept = Math.min(scale, places);
    int zeros = Numbers.scale(call.dataType()) - kept;
    return Formulas.unary(
        call,
        unscaled -> Rounding.rescale(Rounding.rescale(unscaled, kept - scale, mode), zeros, mode));
  }
}
