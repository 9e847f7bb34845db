package dev.bellows.kernel.time;

import static dev.bellows.values.Digits.DECLINED;

import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.kernel.Constants;
import dev.bellows.kernel.Formulas;
import dev.bellows.kernel.Kernel;
import dev.bellows.values.Days;
import dev.bellows.values.ZoneOffsets;
import java.time.LocalDate;
import java.util.Locale;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.TruncDate;
import org.apache.spark.sql.catalyst.expressions.TruncTimestamp;

/** {@code date_trunc} and {@code trunc}. */
public final class Truncation {
  private static final String REASON = "truncating, except to a known and constant unit";

  private Truncation() {}

  public static Unit unitOf(Expression format) {
    String name = Constants.text(format, REASON).toUpperCase(Locale.ROOT);
    return Unit.named(
        switch (name) {
          case "DD" -> "DAY";
          case "MM", "MON" -> "MONTH";
          case "YY", "YYYY" -> "YEAR";
          default -> name;
        },
        REASON);
  }

  public static Kernel ofDate(TruncDate call) {
    Unit unit = unitOf(call.format());
    if (!unit.spansDays()) {
      throw new UnsupportedPlanException(REASON);
    }
    return Formulas.unary(call, days -> firstDay(days, unit));
  }

  public static Kernel ofTimestamp(TruncTimestamp call) {
    Unit unit = unitOf(call.format());
    ZoneOffsets zone = Zones.of(call, call.timestamp());
    return Formulas.unary(
        call, 1, instant -> Days.isModerate(instant) ? start(instant, unit, zone) : DECLINED);
  }

  private static long start(long instant, Unit unit, ZoneOffsets zone) {
    long offset = zone.offsetAt(instant);
    long local = instant + offset;
    if (unit.spansDays()) {
      long day = firstDay(Days.ofMicros(local), unit);
      long start = zone.startOfDay(day);
      // Of a midnight that came twice Spark 4.3 may take the second, and older ones the first.
      return start == zone.toInstant(day * Days.DAY, offset) ? start : DECLINED;
    }
    long rest = Math.floorMod(local, unit.micros());
    return unit.micros() <= Days.SECOND ? instant - rest : zone.toInstant(local - rest, offset);
  }

  private static long firstDay(long days, Unit unit) {
    if (unit == Unit.WEEK) {
      return days > Integer.MIN_VALUE + 7 && days < Integer.MAX_VALUE - 7
          ? days - DateKernels.weekday(days)
          : DECLINED;
    }
    LocalDate date = LocalDate.ofEpochDay(days);
    if (unit == Unit.MONTH) {
      return days - date.getDayOfMonth() + 1;
    }
    int month = date.getMonthValue();
    return LocalDate.of(date.getYear(), month - (month - 1) % unit.months(), 1).toEpochDay();
  }
}
