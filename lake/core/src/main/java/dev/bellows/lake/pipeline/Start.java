package dev.bellows.lake.pipeline;

import dev.bellows.lake.decode.Times;
import java.io.Serializable;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Where a table starts to read a topic of which it holds nothing yet. */
public sealed interface Start extends Serializable {
  /** The file names none: the earliest, unless the table has rows that may be the topic's. */
  record Unnamed() implements Start {}

  /** The same offset in each partition, or the nearest that it has. */
  record AtOffset(long offset) implements Start {}

  record AtTime(Instant time) implements Start {}

  /** Where a consumer group stopped. */
  record AtGroup(String group) implements Start {}

  static Start parse(String text) {
    if (text.matches("(?i)group: *\\S.*")) {
      return new AtGroup(text.substring(text.indexOf(':') + 1).strip());
    }
    if (text.equalsIgnoreCase("earliest") || text.equalsIgnoreCase("latest")) {
      return new AtOffset(text.equalsIgnoreCase("earliest") ? 0 : Long.MAX_VALUE);
    }
    if (text.matches("\\d{1,18}")) {
      return new AtOffset(Long.parseLong(text));
    }
    try {
      return new AtTime(Instant.EPOCH.plus(Math.max(0, Times.micros(text)), ChronoUnit.MICROS));
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "'"
              + text
              + "' is not earliest, latest, an offset, group:NAME, or a time such as 2026-01-31T08:00:00Z",
          e);
    }
  }
}
