package dev.bellows.kernel;

import static dev.bellows.callback.KernelAssert.assertThatKernel;

import dev.bellows.values.Days;
import dev.bellows.values.Samples;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class TimeKernelsTest {
  private static final int ROWS = 4000;

  private static final String COLUMNS =
      "ts TIMESTAMP, other TIMESTAMP, ntz TIMESTAMP_NTZ, dt DATE, n INT, l BIGINT,"
          + " span INTERVAL DAY TO SECOND, iso STRING, text STRING, zone STRING";

  private static final List<String> OF_DATES =
      """
      weekofyear(dt)
      extract(YEAROFWEEK FROM dt)
      last_day(dt)
      next_day(dt, 'tue')
      add_months(dt, n)
      dt + make_interval(0, 1, 0, -3)
      trunc(dt, 'week')
      trunc(dt, 'MM')
      trunc(dt, 'quarter')
      trunc(dt, 'year')
      make_date(2000 + n % 200, 1 + abs(n % 13), abs(n % 32))
      CAST(dt AS STRING)
      CAST(iso AS DATE)
      CAST(iso AS TIMESTAMP_NTZ)
      CAST(ts AS DOUBLE)
      CAST(ts AS INT)
      CAST(l AS TIMESTAMP)
      timestamp_seconds(l / 1000)
      span * n
      """
          .lines()
          .toList();

  private static final List<String> IN_ZONES =
      """
      hour(ts)
      minute(ts)
      extract(SECOND FROM ts)
      date_trunc('second', ts)
      date_trunc('minute', ts)
      date_trunc('hour', ts)
      date_trunc('dd', ts)
      date_trunc('week', ts)
      date_trunc('month', ts)
      from_utc_timestamp(ts, zone)
      to_utc_timestamp(ts, zone)
      convert_timezone(zone, 'Europe/Berlin', ntz)
      make_timestamp(year(ntz), month(ntz), day(ntz), hour(ntz), minute(ntz), abs(n % 62))
      ts + span
      ntz + span
      ts + make_ym_interval(0, n)
      ts + make_interval(0, 1, 0, 1, 25)
      ts - other
      timestampadd(HOUR, n, ts)
      timestampadd(DAY, n, ts)
      timestampadd(QUARTER, n, ntz)
      timestampdiff(HOUR, other, ts)
      timestampdiff(WEEK, other, ts)
      timestampdiff(MONTH, other, ts)
      months_between(ts, other, n > 0)
      CAST(ts AS DATE)
      CAST(dt AS TIMESTAMP)
      CAST(ts AS TIMESTAMP_NTZ)
      CAST(ntz AS TIMESTAMP)
      CAST(ts AS STRING)
      CAST(iso AS TIMESTAMP)
      unix_timestamp(dt)
      unix_timestamp(ts)
      """
          .lines()
          .toList();

  private static final List<String> BY_PATTERNS =
      List.of(
          "to_timestamp(text, 'dd/MM/yyyy HH:mm:ss')",
          "to_timestamp_ntz(text, 'd/M/yyyy H:m:s')",
          "unix_timestamp(text, 'dd/MM/yyyy HH:mm:ss')",
          "date_format(ts, 'EEE, d MMM yyyy h:mm a')",
          "from_unixtime(l)");

  private final Samples samples = new Samples();

  @Test
  void functionsOfDates() {
    OF_DATES.forEach(call -> check(call, anyZone(), "CORRECTED", ROWS));
    check("CAST(dt AS STRING)", anyZone(), "LEGACY", ROWS);
  }

  @Test
  void functionsInAZone() {
    IN_ZONES.forEach(call -> check(call, anyZone(), "CORRECTED", ROWS));
  }

  @Test
  void patternsUnderEachPolicy() {
    for (String policy : List.of("CORRECTED", "EXCEPTION", "LEGACY")) {
      BY_PATTERNS.forEach(call -> check(call, anyZone(), policy, ROWS / 2));
    }
  }

  @Test
  @Tag("long")
  void everyFunctionInEveryZone() {
    for (ZoneId zone : Samples.ZONES) {
      IN_ZONES.forEach(call -> check(call, zone, "CORRECTED", ROWS));
      BY_PATTERNS.forEach(call -> check(call, zone, "CORRECTED", ROWS));
    }
  }

  /** One with transitions. */
  private ZoneId anyZone() {
    return samples.oneOf(
        Samples.ZONES.stream()
            .filter(zone -> !zone.getRules().isFixedOffset())
            .toArray(ZoneId[]::new));
  }

  private void check(String call, ZoneId zone, String policy, int rows) {
    assertThatKernel(call, COLUMNS)
        .with("spark.sql.ansi.enabled", false)
        .with("spark.sql.session.timeZone", zone)
        .with("spark.sql.legacy.timeParserPolicy", policy)
        .over(rows, random -> row(zone))
        .takesAtLeast(policy.equals("LEGACY") ? 0.1 : 0.4);
  }

  private Object[] row(ZoneId zone) {
    long time = samples.instant(zone);
    long span = (samples.below(200) - 100) * samples.oneOf(Days.HOUR, Days.DAY / 2, 1L);
    return new Object[] {
      time,
      samples.oneOf(samples.instant(zone), time + span, time + 30 * Days.DAY, time - 31 * Days.DAY),
      time,
      samples.below(20) == 0 ? (int) samples.integer() : (int) Days.ofMicros(time),
      samples.below(10) == 0 ? (int) samples.integer() : samples.below(63) - 31,
      samples.below(5) == 0 ? samples.integer() : time / Days.SECOND,
      samples.below(10) == 0 ? samples.integer() : span,
      text(time, "uuuu-MM-dd" + samples.oneOf("", " HH:mm:ss.SSS", "'T'HH:mm:ss'+01:00'")),
      text(time, "dd/MM/uuuu HH:mm:ss"),
      samples.below(100) == 0
          ? "Nowhere"
          : samples.oneOf(zone.getId(), zone.getId(), "PST", "+1:00")
    };
  }

  private String text(long time, String pattern) {
    return samples.damaged(
        DateTimeUtils.microsToLocalDateTime(time).format(DateTimeFormatter.ofPattern(pattern)));
  }
}
