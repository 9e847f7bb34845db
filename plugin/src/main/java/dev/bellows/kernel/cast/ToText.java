package dev.bellows.kernel.cast;

import dev.bellows.kernel.Kernel;
import dev.bellows.kernel.Printing;
import dev.bellows.kernel.number.Numbers;
import dev.bellows.kernel.time.ParserPolicy;
import dev.bellows.values.Digits;
import dev.bellows.values.IsoTimes;
import dev.bellows.values.LegacyTimes;
import dev.bellows.values.NumberPrinter;
import dev.bellows.values.ZoneOffsets;
import java.time.ZoneId;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;

/** Casts of numbers, dates and times to text. */
final class ToText {
  /** With ANSI off, a decimal whose first digit is further right than this has an exponent. */
  private static final int MAX_PLAIN_PLACES = 6;

  private ToText() {}

  static Kernel of(Cast cast) {
    return new Printing(
        cast, Math.max(NumberPrinter.MAX_BYTES, IsoTimes.MAX_BYTES), printerOf(cast));
  }

  private static Printing.Printer printerOf(Cast cast) {
    DataType from = cast.child().dataType();
    int scale = Numbers.scale(from);
    if (Numbers.isExact(from) && scale >= 0 && scale - MAX_PLAIN_PLACES <= Digits.MAX_LONG_DIGITS) {
      long least = scale > MAX_PLAIN_PLACES ? Digits.powerOfTen(scale - MAX_PLAIN_PLACES) : 0;
      return (unscaled, out) ->
          unscaled >= least || unscaled <= -least
              ? NumberPrinter.printDecimal(unscaled, scale, out, 0)
              : -1;
    } else if (from instanceof DoubleType) {
      return (bits, out) -> NumberPrinter.printDouble(Double.longBitsToDouble(bits), out, 0);
    } else if (from instanceof FloatType) {
      return (bits, out) -> NumberPrinter.printFloat(Float.intBitsToFloat((int) bits), out, 0);
    } else if (from instanceof DateType) {
      boolean isLegacy = ParserPolicy.isLegacy();
      ZoneOffsets jvms = ZoneOffsets.of(ZoneId.systemDefault());
      return (days, out) ->
          !isLegacy || LegacyTimes.keepsDate(days, jvms) ? IsoTimes.printDate(days, out, 0) : -1;
    } else if (CastKernels.isTime(from)) {
      ZoneOffsets zone = CastKernels.zoneOf(cast);
      return (instant, out) -> IsoTimes.printTimestamp(instant, zone, out, 0);
    }
    throw CastKernels.unsupported(cast);
  }
}
