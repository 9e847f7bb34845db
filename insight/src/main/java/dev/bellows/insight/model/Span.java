package dev.bellows.insight.model;

import java.util.Comparator;
import java.util.stream.Stream;

/** A stretch of time, in epoch milliseconds. */
public record Span(long start, long end) {
  public Span {
    end = Math.max(start, end);
  }

  public long millis() {
    return end - start;
  }

  /** The time that at least one of the spans covers. */
  public static long covered(Stream<Span> spans) {
    long covered = 0;
    long reached = Long.MIN_VALUE;
    for (Span span : spans.sorted(Comparator.comparingLong(Span::start)).toList()) {
      covered += Math.max(0, span.end - Math.max(reached, span.start));
      reached = Math.max(reached, span.end);
    }
    return covered;
  }
}
