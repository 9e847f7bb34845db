package dev.bellows.lake.decode;

import com.ethlo.time.DateTime;
import com.ethlo.time.Field;
import com.ethlo.time.ITU;
import com.ethlo.time.TimezoneOffset;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Times and dates as Iceberg counts them. Each method throws {@link DateTimeException}. */
public final class Times {
  private static final String SHORTEST_TIME = "2026-01-31T08:00";
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long FIRST_SECOND = Instant.parse("0001-01-01T00:00:00Z").getEpochSecond();
  private static final long LAST_SECOND = Instant.parse("9999-12-31T23:59:59Z").getEpochSecond();

  private Times() {}

  /** From ISO 8601. A time with no offset is in UTC, and a date stands for its start. */
  public static long micros(String text) {
    String usual = withUsualOffset(text);
    DateTime time = ITU.parseLenient(usual);
    if (time.getParseLength() < usual.length()) {
      throw new DateTimeException("more follows the time");
    }
    LocalDateTime local =
        time.includesGranularity(Field.MINUTE)
            ? time.toLocalDatetime()
            : time.toLocalDate().atStartOfDay();
    long offset = time.getOffset().map(TimezoneOffset::getTotalSeconds).orElse(0);
    return (local.toEpochSecond(ZoneOffset.UTC) - offset) * MICROS_PER_SECOND
        + time.getNano() / 1000;
  }

  /** The parser knows neither +0100, +01 nor -00:00. */
  private static String withUsualOffset(String text) {
    int end = text.length();
    if (end <= SHORTEST_TIME.length()) {
      return text;
    }
    String usual =
        isSign(text.charAt(end - 5))
            ? text.substring(0, end - 2) + ":" + text.substring(end - 2)
            : isSign(text.charAt(end - 3)) ? text + ":00" : text;
    return usual.endsWith("-00:00") ? usual.replace("-00:00", "Z") : usual;
  }

  private static boolean isSign(char character) {
    return character == '+' || character == '-';
  }

  /** Null for a record with no time, or with one beyond the year 9999. */
  public static @Nullable Long ofKafka(long millis) {
    return millis < 0 || millis / 1000 > LAST_SECOND
        ? null
        : TimeUnit.MILLISECONDS.toMicros(millis);
  }

  /** From a count of these units since 1970. */
  static long micros(long count, TimeUnit unit) {
    long second = unit.toSeconds(count);
    if (second < FIRST_SECOND || second > LAST_SECOND) {
      throw new DateTimeException("it is outside the years 1 to 9999");
    }
    return unit.toMicros(count);
  }

  static int days(long count) {
    micros(count, TimeUnit.DAYS);
    return (int) count;
  }
}
