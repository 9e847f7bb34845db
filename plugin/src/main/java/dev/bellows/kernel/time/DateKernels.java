package dev.bellows.kernel.time;

import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.kernel.Constants;
import dev.bellows.kernel.Formulas;
import dev.bellows.kernel.Kernel;
import dev.bellows.values.Days;
import java.time.LocalDate;
import org.apache.spark.sql.catalyst.expressions.DateAddInterval;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NextDay;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.apache.spark.unsafe.types.UTF8String;

/** Functions of dates, which are days since 1970. */
public final class DateKernels {
  private DateKernels() {}

  public static Kernel weekOfYear(Expression call) {
    return Formulas.unary(call, days -> (thursdayOfWeek(days).getDayOfYear() + 6) / 7);
  }

  public static Kernel yearOfWeek(Expression call) {
    return Formulas.unary(call, days -> thursdayOfWeek(days).getYear());
  }

  public static Kernel lastDay(Expression call) {
    return Formulas.unary(
        call,
        days -> {
          LocalDate date = LocalDate.ofEpochDay(days);
          return days - date.getDayOfMonth() + date.lengthOfMonth();
        });
  }

  public static Kernel nextDay(NextDay call) {
    String reason = "next_day, except to a known and constant day";
    int wanted;
    try {
      wanted =
          DateTimeUtils.getDayOfWeekFromString(
              Constants.value(call.dayOfWeek(), UTF8String.class, reason));
    } catch (IllegalArgumentException e) {
      throw new UnsupportedPlanException(reason);
    }
    return Formulas.unary(call, days -> DateTimeUtils.getNextDateForDayOfWeek((int) days, wanted));
  }

  /** Of a number of months, or of an interval of them. */
  public static Kernel addMonths(Expression call) {
    return Formulas.binary(call, DateKernels::plusMonths);
  }

  public static Kernel addInterval(DateAddInterval call) {
    String reason = "adding an interval to a date, except a constant of months and days";
    CalendarInterval interval = Constants.value(call.interval(), CalendarInterval.class, reason);
    if (interval.microseconds != 0) {
      throw new UnsupportedPlanException(reason);
    }
    return Formulas.unary(call, days -> plusMonths(days, interval.months) + interval.days);
  }

  public static Kernel make(Expression call) {
    return Formulas.ternary(
        call, (year, month, day) -> Days.of((int) year, (int) month, (int) day));
  }

  /** From 0 for Monday. */
  static int weekday(long days) {
    return Math.floorMod(days + 3, 7);
  }

  /** Both fit in an int, and so the year stays within java.time's range. */
  static long plusMonths(long days, long months) {
    return LocalDate.ofEpochDay(days).plusMonths(months).toEpochDay();
  }

  /** An ISO week belongs to the year of its Thursday. */
  private static LocalDate thursdayOfWeek(long days) {
    return LocalDate.ofEpochDay(days - weekday(days) + 3);
  }
}
