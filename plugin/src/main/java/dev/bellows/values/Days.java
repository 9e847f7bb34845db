package dev.bellows.values;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/** Days and microseconds since 1970, in the proleptic Gregorian calendar. */
public final class Days {
  public static final long SECOND = 1_000_000;
  public static final long MINUTE = 60 * SECOND;
  public static final long HOUR = 60 * MINUTE;
  public static final long DAY = 24 * HOUR;

  private static final long FIRST = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST = LocalDate.of(9999, 12, 31).toEpochDay();

  private Days() {}

  /** {@link Digits#DECLINED} unless there is such a day in the years 1 to 9999. */
  public static long of(int year, int month, int day) {
    return year < 1
            || year > 9999
            || month < 1
            || month > 12
            || day < 1
            || (day > 28 && day > Month.of(month).length(Year.isLeap(year)))
        ? Digits.DECLINED
        : LocalDate.of(year, month, day).toEpochDay();
  }

  /** The microseconds of a time on a day, or {@link Digits#DECLINED} if either is invalid. */
  public static long at(long days, int hour, int minute, int second) {
    return days == Digits.DECLINED
            || (hour | minute | second) < 0
            || hour > 23
            || minute > 59
            || second > 59
        ? Digits.DECLINED
        : days * DAY + hour * HOUR + minute * MINUTE + second * SECOND;
  }

  public static long ofMicros(long micros) {
    return Math.floorDiv(micros, DAY);
  }

  static boolean hasFourDigitYear(long days) {
    return days >= FIRST && days <= LAST;
  }

  /** Whether a time is within 70,000 years of 1970, so that no offset makes it overflow. */
  public static boolean isModerate(long micros) {
    return micros > -(1L << 61) && micros < 1L << 61;
  }
}
