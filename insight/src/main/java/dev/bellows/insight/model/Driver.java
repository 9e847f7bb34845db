package dev.bellows.insight.model;

import java.util.List;

/**
 * The time in which no job ran.
 *
 * @param startUpMillis the part before the first job
 * @param longest the longest stretches, longest first
 */
public record Driver(long aloneMillis, long startUpMillis, List<Pause> longest) {
  /**
   * A stretch with no job.
   *
   * @param before what ended it
   */
  public record Pause(Span span, String before) {}
}
