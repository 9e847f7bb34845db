package dev.bellows.values;

import static dev.bellows.values.Digits.DECLINED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.util.DateTimeUtils$;
import org.apache.spark.sql.catalyst.util.Iso8601TimestampFormatter;
import org.apache.spark.sql.catalyst.util.LegacyDateFormats;
import org.apache.spark.sql.catalyst.util.LegacyFastTimestampFormatter;
import org.apache.spark.sql.catalyst.util.LegacySimpleTimestampFormatter;
import org.apache.spark.sql.catalyst.util.TimestampFormatter;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;

class TimesTest {
  private static final int CASES = Integer.getInteger("bellows.cases", 30_000);
  private static final DateTimeUtils$ SPARK = DateTimeUtils$.MODULE$;

  private static final List<String> USUAL =
      List.of(
          "yyyy-MM-dd",
          "dd/MM/yyyy HH:mm:ss",
          "yyyyMMddHHmmss",
          "yyyy-MM-dd HH:mm:ss.SS",
          "M/d/yyyy h:mm a",
          "dd-MMM-yy",
          "MMMM d, yyyy",
          "dd/MMM/yyyy:HH:mm:ss Z",
          "yyyy年M月d日",
          "yyyy-MM-dd HH:mm:ss.SSSSSS",
          "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
          "yyyy-MM-dd'T'HH:mm:ss'Z'",
          "yyyy-MM-dd[ HH:mm]",
          "yyyy-MM-dd'T'HH:mm:ss[.SSS][XXX]");

  private static final String[] FIELDS =
      ("yyyy yyyy yy M MM MM MMM MMMM d dd dd D DDD E EEEE Q QQ H HH HH h hh a m mm s ss S SSS"
              + " SSSSSSSSS X XX XXX xx xxx Z ZZ ZZZ")
          .split(" ");

  private final Samples samples = new Samples();
  private final byte[] out = new byte[200];
  private int taken;

  @Test
  void movesBetweenZonesAsJavaTimeDoes() {
    for (String name : ZoneId.getAvailableZoneIds().stream().sorted().toList()) {
      ZoneId zone = ZoneId.of(name);
      ZoneOffsets offsets = ZoneOffsets.of(zone);
      for (int i = 0; i < CASES / 200; i++) {
        long time = samples.instant(zone);
        if (Days.isModerate(time)) {
          Supplier<String> at = () -> name + " at " + time;
          ZonedDateTime zoned = SPARK.microsToInstant(time).atZone(zone);
          LocalDateTime local = SPARK.microsToLocalDateTime(time);
          ZoneOffset preferred = zoned.getOffset();
          int days = (int) Days.ofMicros(time);
          assertEquals(preferred.getTotalSeconds() * Days.SECOND, offsets.offsetAt(time), at);
          assertEquals(micros(local.atZone(zone)), offsets.toInstant(time), at);
          assertEquals(
              micros(ZonedDateTime.ofLocal(local, zone, preferred)),
              offsets.toInstant(time, offsets.offsetAt(time)),
              at);
          assertEquals(SPARK.daysToMicros(days, zone), offsets.startOfDay(days), at);
        }
      }
    }
  }

  @Test
  void parsesAndPrintsAsCastsDo() {
    for (int i = 0; i < CASES; i++) {
      ZoneId zone = Samples.ZONES.get(i % Samples.ZONES.size());
      ZoneOffsets offsets = ZoneOffsets.of(zone);
      long time = samples.instant(zone);
      checkText(
          IsoTimes.printTimestamp(time, offsets, out, 1),
          () -> TimestampFormatter.getFractionFormatter(zone).format(time),
          zone);
      String pattern =
          samples.oneOf("uuuu-MM-dd", "uuuu-M-d")
              + samples.oneOf("", " HH:mm", " H:m:s", "'T'HH:mm:ss.SSS", " HH:mm:ss.SSSSSSSS")
              + samples.oneOf("", "", "'Z'", "'-08'", "'+0530'", "'-00:30'", "'+18:00'");
      String text =
          samples.damaged(
              SPARK.microsToLocalDateTime(time).format(DateTimeFormatter.ofPattern(pattern)));
      UTF8String string = UTF8String.fromString(text);
      byte[] bytes = Samples.padded(text);
      int end = bytes.length - 1;
      check(
          IsoTimes.parseDate(bytes, 1, end),
          () -> (long) (Integer) SPARK.stringToDate(string).get(),
          text);
      check(
          IsoTimes.parseTimestamp(bytes, 1, end, offsets),
          () -> SPARK.stringToTimestamp(string, zone).get(),
          text);
      boolean allowsZone = i % 3 == 0;
      check(
          IsoTimes.parseLocal(bytes, 1, end, allowsZone),
          () -> SPARK.stringToTimestampWithoutTimeZone(string, allowsZone).get(),
          text);
    }
    assertThat(taken).isGreaterThan(2 * CASES);
  }

  @Test
  void takesTheUsualPatterns() {
    for (String pattern : USUAL) {
      int end =
          PatternPrinter.of(pattern, ZoneOffsets.UTC, false)
              .orElseThrow()
              .print(Days.of(2024, 2, 29) * Days.DAY, out, 0);
      assertThat(PatternParser.of(pattern, ZoneOffsets.UTC, false).orElseThrow().parse(out, 0, end))
          .as(pattern)
          .isEqualTo(Days.of(2024, 2, 29) * Days.DAY);
    }
  }

  @Test
  void parsesAndPrintsByPatternsAsSparkDoes() {
    for (int i = 0; i < CASES / 20; i++) {
      ZoneId zone = Samples.ZONES.get(samples.below(Samples.ZONES.size()));
      String pattern = i % 3 == 0 ? USUAL.get(samples.below(USUAL.size())) : randomPattern();
      checkPattern(pattern, zone, false, modern(pattern, zone, false), modern(pattern, zone, true));
      TimestampFormatter legacy =
          samples.below(3) == 0
              ? new LegacyFastTimestampFormatter(pattern, zone, Locale.US)
              : new LegacySimpleTimestampFormatter(pattern, zone, Locale.US, i % 2 == 0);
      checkPattern(pattern, zone, true, legacy, legacy);
    }
    assertThat(taken).isGreaterThan(CASES);
  }

  private void checkPattern(
      String pattern,
      ZoneId zone,
      boolean isLegacy,
      TimestampFormatter printing,
      TimestampFormatter parsing) {
    Optional<PatternPrinter> printer = PatternPrinter.of(pattern, ZoneOffsets.of(zone), isLegacy);
    Optional<PatternParser> parser = PatternParser.of(pattern, ZoneOffsets.of(zone), isLegacy);
    for (int i = 0; i < 20 && (printer.isPresent() || parser.isPresent()); i++) {
      long time = samples.instant(zone);
      String what = pattern + " in " + zone + " by " + parsing.getClass().getSimpleName();
      printer.ifPresent(
          fast -> checkText(fast.print(time, out, 1), () -> printing.format(time), what));
      // Printing in another zone gives times that this one skips.
      ZoneOffsets other = ZoneOffsets.of(samples.oneOf(zone, ZoneOffset.UTC));
      int end = PatternPrinter.of(pattern, other, false).orElseThrow().print(time, out, 0);
      if (end >= 0 && parser.isPresent()) {
        String text = samples.damaged(new String(out, 0, end, UTF_8));
        byte[] bytes = Samples.padded(text);
        check(
            parser.get().parse(bytes, 1, bytes.length - 1),
            () -> parsing.parse(text),
            text + " as " + what);
      }
    }
  }

  private String randomPattern() {
    List<String> parts = new ArrayList<>();
    for (int left = samples.below(6); left >= 0; left--) {
      String part = samples.oneOf("", "", " ", "-", ".", ":", ",", "'T'") + samples.oneOf(FIELDS);
      parts.add(samples.below(8) == 0 ? "[" + part + "]" : part);
    }
    return String.join("", parts);
  }

  private static TimestampFormatter modern(String pattern, ZoneId zone, boolean isParsing) {
    return new Iso8601TimestampFormatter(
        pattern, zone, Locale.US, LegacyDateFormats.SIMPLE_DATE_FORMAT(), isParsing);
  }

  private void check(long actual, Callable<?> spark, String what) {
    if (actual != DECLINED) {
      taken++;
      assertEquals(Samples.valueOrError(spark), actual, what);
    }
  }

  private void checkText(int end, Callable<String> spark, Object what) {
    if (end >= 0) {
      taken++;
      assertEquals(Samples.valueOrError(spark), new String(out, 1, end - 1, UTF_8), what::toString);
    }
  }

  private static long micros(ZonedDateTime time) {
    return SPARK.instantToMicros(time.toInstant());
  }
}
