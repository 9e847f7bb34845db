package dev.bellows.kernel.time;

import static dev.bellows.values.Digits.DECLINED;

import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.kernel.Constants;
import dev.bellows.kernel.Formulas;
import dev.bellows.kernel.Kernel;
import dev.bellows.values.Days;
import dev.bellows.values.Rounding;
import dev.bellows.values.ZoneOffsets;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.MonthsBetween;
import org.apache.spark.sql.catalyst.expressions.TimestampAdd;
import org.apache.spark.sql.catalyst.expressions.TimestampDiff;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.apache.spark.unsafe.types.CalendarInterval;

/**
 * Adds to timestamps, and measures between them. Months and days move the zone's clock, and keep
 * the offset where they can. Smaller units move the instant.
 */
public final class Intervals {
  private static final double SECONDS_PER_MONTH = 31 * 24 * 60 * 60;

  private Intervals() {}

  /** Of a timestamp and any kind of interval. */
  public static Kernel add(Expression call) {
    ZoneOffsets zone = Zones.of(call, call.children().head());
    DataType type = call.children().last().dataType();
    if (type instanceof DayTimeIntervalType) {
      return Formulas.binary(call, (instant, micros) -> plusDayTime(instant, micros, zone));
    } else if (type instanceof YearMonthIntervalType) {
      return Formulas.binary(call, (instant, months) -> plusMonths(instant, months, zone));
    }
    CalendarInterval interval =
        Constants.value(
            call.children().last(),
            CalendarInterval.class,
            "adding a calendar interval that is not a constant");
    return Formulas.unary(
        call,
        instant ->
            plus(
                plusDays(plusMonths(instant, interval.months, zone), interval.days, zone),
                interval.microseconds));
  }

  public static Kernel addUnits(TimestampAdd call) {
    Unit unit = unitOf(call.unit());
    ZoneOffsets zone = Zones.of(call, call.timestamp());
    return Formulas.binary(
        call,
        (count, instant) -> {
          if (unit.months() > 0) {
            return plusMonths(instant, Rounding.multiply(count, unit.months()), zone);
          }
          long micros = Rounding.multiply(count, unit.micros());
          long sum = plusDayTime(instant, micros, zone);
          // Sparks differ in whether 24 hours count as a day.
          return unit.micros() >= Days.DAY || sum == plus(instant, micros) ? sum : DECLINED;
        });
  }

  /** Of an interval by an integer. */
  public static Kernel multiply(Expression call) {
    DataType factor = call.children().last().dataType();
    if (!(factor instanceof IntegralType)) {
      throw new UnsupportedPlanException("multiplying an interval by " + factor.simpleString());
    }
    return Formulas.binary(call, Rounding::multiply);
  }

  /** On the zone's clock. */
  public static Kernel subtract(Expression call) {
    ZoneOffsets zone = Zones.of(call, call.children().head());
    return Formulas.binary(
        call,
        (end, start) ->
            areModerate(start, end) ? zone.toLocal(end) - zone.toLocal(start) : DECLINED);
  }

  public static Kernel unitsBetween(TimestampDiff call) {
    Unit unit = unitOf(call.unit());
    ZoneOffsets zone = Zones.of(call, call.endTimestamp());
    return Formulas.binary(
        call,
        (start, end) -> {
          if (!areModerate(start, end)) {
            return DECLINED;
          }
          return unit.months() > 0
              ? wholeMonths(zone.toLocal(start), zone.toLocal(end)) / unit.months()
              : (zone.toLocal(end) - zone.toLocal(start)) / unit.micros();
        });
  }

  public static Kernel monthsBetween(MonthsBetween call) {
    ZoneOffsets zone = Zones.ofSession(call);
    return Formulas.ternary(
        call,
        (end, start, rounds) -> {
          if (!areModerate(start, end)) {
            return DECLINED;
          }
          double months = months(start, end, zone);
          return Double.doubleToRawLongBits(
              rounds == 0 ? months : (double) Math.round(months * 1e8) / 1e8);
        });
  }

  /** The same day of two months, or the last of both, is whole months apart. */
  private static double months(long start, long end, ZoneOffsets zone) {
    long startDays = TimeKernels.toDays(start, zone);
    long endDays = TimeKernels.toDays(end, zone);
    LocalDate from = LocalDate.ofEpochDay(startDays);
    LocalDate to = LocalDate.ofEpochDay(endDays);
    int months = (to.getYear() - from.getYear()) * 12 + to.getMonthValue() - from.getMonthValue();
    int days = to.getDayOfMonth() - from.getDayOfMonth();
    if (days == 0
        || (to.getDayOfMonth() == to.lengthOfMonth()
            && from.getDayOfMonth() == from.lengthOfMonth())) {
      return months;
    }
    long seconds =
        (days * Days.DAY) / Days.SECOND
            + (end - zone.startOfDay(endDays)) / Days.SECOND
            - (start - zone.startOfDay(startDays)) / Days.SECOND;
    return months + (double) seconds / SECONDS_PER_MONTH;
  }

  private static long wholeMonths(long start, long end) {
    long startDays = Days.ofMicros(start);
    return ChronoUnit.MONTHS.between(
        LocalDate.ofEpochDay(startDays),
        LocalDate.ofEpochDay(startDays + (end - start) / Days.DAY));
  }

  private static long plusDayTime(long instant, long micros, ZoneOffsets zone) {
    return plus(plusDays(instant, micros / Days.DAY, zone), micros % Days.DAY);
  }

  private static long plusMonths(long instant, long months, ZoneOffsets zone) {
    if (!Days.isModerate(instant) || months != (int) months) {
      return DECLINED;
    }
    long days = TimeKernels.toDays(instant, zone);
    return plusDays(instant, DateKernels.plusMonths(days, months) - days, zone);
  }

  private static long plusDays(long instant, long days, ZoneOffsets zone) {
    long moved = plus(instant, Rounding.multiply(days, Days.DAY));
    if (!Days.isModerate(moved)) {
      return DECLINED;
    }
    long offset = zone.offsetAt(instant);
    return zone.toInstant(moved + offset, offset);
  }

  private static long plus(long instant, long micros) {
    return areModerate(instant, micros) ? instant + micros : DECLINED;
  }

  private static boolean areModerate(long first, long second) {
    return Days.isModerate(first) && Days.isModerate(second);
  }

  private static Unit unitOf(String name) {
    return Unit.named(name.toUpperCase(Locale.ROOT), "the unit " + name);
  }
}
