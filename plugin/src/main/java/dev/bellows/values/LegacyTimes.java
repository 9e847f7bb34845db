package dev.bellows.values;

import java.util.TimeZone;

/** Where the calendars of Spark's LEGACY parser policy agree with java.time. */
public final class LegacyTimes {
  /** Before these years Spark rebases, and after them java.util's table of transitions ends. */
  private static final long START = Days.of(1901, 1, 1) * Days.DAY;

  private static final long END = Days.of(2037, 1, 1) * Days.DAY;

  private LegacyTimes() {}

  /** java.util takes a zone that it does not know, such as "UTC+3" on Java 17, for GMT. */
  static boolean knows(ZoneOffsets zone) {
    return TimeZone.getTimeZone(zone.zone()).toZoneId().getRules().equals(zone.zone().getRules());
  }

  static boolean covers(long micros) {
    return micros >= START && micros < END;
  }

  /** Whether a date is the same after the legacy formatters have passed it through a zone. */
  public static boolean keepsDate(long days, ZoneOffsets zone) {
    return Days.hasFourDigitYear(days)
        && covers(days * Days.DAY)
        && isSteadyAround(days * Days.DAY, zone);
  }

  /** The two resolve gaps and overlaps differently. */
  static boolean isSteadyAround(long instant, ZoneOffsets zone) {
    return zone.offsetAt(instant - Days.DAY) == zone.offsetAt(instant + Days.DAY);
  }
}
