package dev.bellows.insight.qualify;

import dev.bellows.insight.model.Identity;
import java.util.List;

/**
 * What Bellows would save one application.
 *
 * @param boundBy what most of its time goes to
 * @param verdict one sentence for the reader
 * @param staysOnSpark the costliest first
 * @param queries the longest
 */
public record Qualification(
    Identity application,
    Saving saving,
    double meanCores,
    Bound boundBy,
    String verdict,
    List<Remainder> staysOnSpark,
    List<QuerySaving> queries) {

  /** Milliseconds of the application's time. */
  public record Saving(long low, long expected, long high) {
    static final Saving NONE = new Saving(0, 0, 0);

    Saving plus(Saving other) {
      return new Saving(low + other.low, expected + other.expected, high + other.high);
    }
  }

  /** Work that stays on Spark, and the application's time that it took. */
  public record Remainder(String reason, long millis) {}

  public record QuerySaving(long id, String name, long millis, Saving saving) {}

  public double coreHours(long millis) {
    return millis / 3.6e6 * meanCores;
  }
}
