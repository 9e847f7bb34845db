package dev.bellows.insight.model;

import java.util.List;

/**
 * What Bellows did in one query.
 *
 * @param toRows the plan's conversions of columns to rows
 * @param toColumns its conversions of rows to columns
 * @param runMillis the time in which its tasks ran
 * @param engineMillis the part of that in the engine
 * @param callbackMillis the part of the engine's time, over all threads, in Spark's functions
 */
public record NativeRun(
    int fragments,
    long replays,
    int toRows,
    int toColumns,
    long runMillis,
    long engineMillis,
    long callbackMillis,
    List<String> fallbacks,
    List<String> callbacks,
    List<String> rules) {

  public double share() {
    return runMillis == 0 ? 0 : Math.min(1, (double) engineMillis / runMillis);
  }
}
