package dev.bellows.values;

import dev.bellows.engine.plan.UnsupportedPlanException;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Optional;
import org.apache.spark.sql.internal.SQLConf;

/**
 * How Spark's CSV and JSON readers parse dates and timestamps, with a pattern or without. Each
 * factory throws {@link UnsupportedPlanException} for a pattern, a locale or a parser policy that
 * has no fast form.
 */
public interface ReaderTimes {
  /** Days or microseconds, or {@link Digits#DECLINED}. */
  long parse(byte[] text, int from, int to);

  static ReaderTimes ofDates(Optional<String> pattern, Locale locale) {
    ReaderTimes times = ofLocal(pattern, locale);
    if (pattern.isEmpty()) {
      return IsoTimes::parseDate;
    }
    return (text, from, to) -> {
      long micros = times.parse(text, from, to);
      return micros == Digits.DECLINED ? micros : Days.ofMicros(micros);
    };
  }

  static ReaderTimes ofInstants(Optional<String> pattern, Locale locale, ZoneId zone) {
    check(locale);
    ZoneOffsets offsets = ZoneOffsets.of(zone);
    return pattern
        .map(given -> known(given, PatternParser.of(given, offsets, false)))
        .orElse((text, from, to) -> IsoTimes.parseTimestamp(text, from, to, offsets));
  }

  /** Of timestamps without a zone. */
  static ReaderTimes ofLocal(Optional<String> pattern, Locale locale) {
    check(locale);
    return pattern
        .map(given -> known(given, PatternParser.ofLocal(given, false)))
        .orElse((text, from, to) -> IsoTimes.parseLocal(text, from, to, false));
  }

  private static void check(Locale locale) {
    if (SQLConf.get().legacyTimeParserPolicy().toString().equals("LEGACY")) {
      throw new UnsupportedPlanException("reading times by the LEGACY parser policy");
    }
    if (!locale.equals(Locale.US)) {
      throw new UnsupportedPlanException("reading times in the locale " + locale);
    }
  }

  private static ReaderTimes known(String pattern, Optional<PatternParser> parser) {
    return parser.orElseThrow(() -> new UnsupportedPlanException("the pattern " + pattern))::parse;
  }
}
