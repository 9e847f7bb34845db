package dev.bellows.lake.decode;

import com.ethlo.time.DateTime;
import com.ethlo.time.Field;
import com.ethlo.time.ITU;
import com.ethlo.time.TimezoneOffset;
import dev.bellows.lake.schema.Shapes;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Times and dates as Iceberg counts them. Each method throws {@link DateTimeException}. */
public final class Times {
  private static final String SHORTEST_TIME = "2026-01-31T08:00";
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long FIRST_SECOND = Instant.parse("0001-01-01T00:00:00Z").getEpochSecond();
  private static final long LAST_SECOND = Instant.parse("9999-12-31T23:59:59Z").getEpochSecond();

  private static final long TWO_DAYS = TimeUnit.DAYS.toSeconds(2);
  private static final List<TimeUnit> UNITS =
      List.of(TimeUnit.SECONDS, TimeUnit.MILLISECONDS, TimeUnit.MICROSECONDS, TimeUnit.NANOSECONDS);

  /** The far bounds are under a thousand times the near one, so no count is plausible twice. */
  private static final long NEAR_1970 = 100_000_000;

  private static final long EARLIEST_PLAUSIBLE =
      Instant.parse("1900-01-01T00:00:00Z").getEpochSecond();
  private static final long LATEST_PLAUSIBLE =
      Instant.parse("2200-01-01T00:00:00Z").getEpochSecond();

  private Times() {}

  /** From ISO 8601. A time with no offset is in UTC, and a date stands for its start. */
  public static long micros(String text) {
    Object time = parse(text);
    return (Long) (time instanceof Scalars.Nearest nearest ? nearest.value() : time);
  }

  /** As {@link Scalars#fit} says, from text or from a count since 1970. */
  static @Nullable Object fit(Object value, @Nullable TimeUnit declared) {
    if (value instanceof String text && text.indexOf('-', 1) > 0) {
      return parse(text);
    }
    if (value instanceof Long count) {
      TimeUnit unit = declared != null ? declared : unitOf(count);
      if (unit == null) {
        return null;
      }
      return unit == TimeUnit.NANOSECONDS ? withNanos(0, count) : Long.valueOf(micros(count, unit));
    }
    String text = Numbers.text(value);
    BigDecimal count = text == null ? null : Numbers.parse(text);
    count = count == null ? null : Numbers.decimal(count, Shapes.EXACT_FRACTION);
    if (count == null || count.toBigInteger().bitLength() >= Long.SIZE) {
      return null;
    }
    if (count.remainder(BigDecimal.ONE).signum() == 0) {
      return fit(count.longValue(), declared);
    }
    TimeUnit unit =
        declared != null || count.longValue() == 0 ? declared : unitOf(count.longValue());
    if (unit == null) {
      return null;
    }
    micros(count.longValue(), unit);
    BigDecimal micros = count.multiply(BigDecimal.valueOf(unit.toNanos(1), 3));
    BigDecimal whole = micros.setScale(0, RoundingMode.FLOOR);
    return whole.compareTo(micros) == 0
        ? Long.valueOf(whole.longValue())
        : new Scalars.Nearest(whole.longValue());
  }

  /** The one unit that makes the count a plausible time, if there is one. */
  private static @Nullable TimeUnit unitOf(long count) {
    for (TimeUnit unit : UNITS) {
      long second = unit.toSeconds(count);
      // The last day of 9999 stands for "no end". In the next unit it would be minutes of 1978.
      boolean isNoEnd = second > LAST_SECOND - TWO_DAYS && second < LAST_SECOND + TWO_DAYS;
      if (isNoEnd
          || (second >= EARLIEST_PLAUSIBLE
              && second < LATEST_PLAUSIBLE
              && (Math.abs(second) >= NEAR_1970 || count == 0))) {
        return unit;
      }
    }
    return null;
  }

  private static Object parse(String text) {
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
    return withNanos(local.toEpochSecond(ZoneOffset.UTC) - offset, time.getNano());
  }

  static Object ofDay(LocalTime time) {
    return withNanos(0, time.toNanoOfDay());
  }

  private static Object withNanos(long second, long nanos) {
    Long micros = second * MICROS_PER_SECOND + Math.floorDiv(nanos, 1000);
    return nanos % 1000 == 0 ? micros : new Scalars.Nearest(micros);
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
    if (!isInRange(second)) {
      throw new DateTimeException("it is outside the years 1 to 9999");
    }
    return unit.toMicros(count);
  }

  static boolean isInRange(long second) {
    return second >= FIRST_SECOND && second <= LAST_SECOND;
  }

  static int days(long count) {
    micros(count, TimeUnit.DAYS);
    return (int) count;
  }
}
