package dev.bellows.insight.finding;

import java.util.List;

/**
 * One cause of lost time.
 *
 * @param costMillis an estimate of how much of the application's time it took
 * @param change what to do about it
 */
public record Finding(Kind kind, long costMillis, List<String> evidence, String change) {
  public enum Kind {
    DRIVER_TIME("driver-time", "Driver time"),
    SKEW("skew", "Skew"),
    SPILL("spill", "Spill"),
    GC_PRESSURE("gc-pressure", "GC pressure"),
    FAILURES("failures", "Failures and retries"),
    SMALL_FILES("small-files", "Small files"),
    TOO_FEW_PARTITIONS("too-few-partitions", "Too few partitions"),
    TOO_MANY_PARTITIONS("too-many-partitions", "Too many partitions"),
    IDLE_EXECUTORS("idle-executors", "Idle executors");

    private final String key;
    private final String title;

    Kind(String key, String title) {
      this.key = key;
      this.title = title;
    }

    /** Its lasting name in JSON. */
    public String key() {
      return key;
    }

    public String title() {
      return title;
    }
  }
}
