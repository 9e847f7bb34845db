package dev.bellows.kernel.cast;

import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.kernel.Formulas;
import dev.bellows.kernel.Kernel;
import dev.bellows.kernel.number.Numbers;
import dev.bellows.kernel.time.TimeKernels;
import dev.bellows.kernel.time.Zones;
import dev.bellows.values.Days;
import dev.bellows.values.Rounding;
import dev.bellows.values.ZoneOffsets;
import java.math.RoundingMode;
import java.util.function.LongUnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/**
 * Casts. A value that does not fit is left to Spark's code, which knows what the mode makes of it.
 */
public final class CastKernels {
  private CastKernels() {}

  public static Kernel of(Cast cast) {
    DataType from = cast.child().dataType();
    DataType to = cast.dataType();
    if (from instanceof StringType) {
      return new FromText(cast);
    } else if (to instanceof StringType) {
      return ToText.of(cast);
    } else if (to instanceof TimestampType
        && (from instanceof IntegralType || from instanceof DoubleType)) {
      return TimeKernels.fromSeconds(cast);
    } else if (Numbers.isExact(from)) {
      return Formulas.unary(cast, fromExact(cast, Numbers.scale(from), to));
    } else if (Numbers.isFloating(from)) {
      return Formulas.unary(cast, fromFloating(cast, from instanceof FloatType, to));
    }
    return Formulas.unary(cast, fromTime(cast, from, to));
  }

  public static UnsupportedPlanException unsupported(Cast cast) {
    return new UnsupportedPlanException(
        "the %s of %s to %s"
            .formatted(
                cast.prettyName(),
                cast.child().dataType().simpleString(),
                cast.dataType().simpleString()));
  }

  private static LongUnaryOperator fromExact(Cast cast, int scale, DataType to) {
    if (Numbers.isExact(to)) {
      int digits = Numbers.scale(to) - scale;
      RoundingMode mode = to instanceof DecimalType ? RoundingMode.HALF_UP : RoundingMode.DOWN;
      return unscaled -> Rounding.rescale(unscaled, digits, mode);
    } else if (to instanceof FloatType) {
      return unscaled -> Rounding.toFloatBits(unscaled, scale);
    } else if (to instanceof DoubleType) {
      return unscaled -> Rounding.toDoubleBits(unscaled, scale);
    }
    throw unsupported(cast);
  }

  private static LongUnaryOperator fromFloating(Cast cast, boolean isFloat, DataType to) {
    if (to instanceof IntegralType) {
      return bits -> Numbers.truncate(Numbers.real(bits, isFloat));
    } else if (to instanceof DecimalType decimal) {
      int scale = decimal.scale();
      return bits -> Rounding.toUnscaled(Numbers.real(bits, isFloat), scale, false);
    } else if (to instanceof FloatType) {
      return bits -> Float.floatToRawIntBits((float) Numbers.real(bits, isFloat));
    }
    throw unsupported(cast);
  }

  private static LongUnaryOperator fromTime(Cast cast, DataType from, DataType to) {
    if (from instanceof TimestampType && to instanceof IntegralType) {
      return instant -> Math.floorDiv(instant, Days.SECOND);
    } else if (from instanceof TimestampType && to instanceof DoubleType) {
      return instant -> Double.doubleToRawLongBits((double) instant / (double) Days.SECOND);
    } else if (!changesClock(cast)) {
      throw unsupported(cast);
    }
    ZoneOffsets zone = zoneOf(cast);
    if (from instanceof DateType) {
      return days -> TimeKernels.startOfDay(days, zone);
    } else if (to instanceof DateType) {
      return instant -> TimeKernels.toDays(instant, zone);
    }
    return to instanceof TimestampNTZType
        ? instant -> TimeKernels.toLocal(instant, zone)
        : local -> TimeKernels.toInstant(local, zone);
  }

  /** Whether it is from one to another of date, timestamp and timestamp without a zone. */
  public static boolean changesClock(Cast cast) {
    DataType from = cast.child().dataType();
    return isTime(from) && isTime(cast.dataType()) && !from.equals(cast.dataType());
  }

  /** Only a cast to or from an instant needs the session's. */
  public static ZoneOffsets zoneOf(Cast cast) {
    return cast.child().dataType() instanceof TimestampType
            || cast.dataType() instanceof TimestampType
        ? Zones.ofSession(cast)
        : ZoneOffsets.UTC;
  }

  static boolean isTime(DataType type) {
    return type instanceof DateType
        || type instanceof TimestampType
        || type instanceof TimestampNTZType;
  }
}
