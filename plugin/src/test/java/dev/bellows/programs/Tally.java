package dev.bellows.programs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;

/** Counts what shows that the programs test something. */
final class Tally {
  private final long start = System.nanoTime();
  private int programs;
  private int failedOnSpark;
  private int withRows;
  private int usedEngine;
  private int fullyNative;
  private int replayed;

  void add(Trial trial) {
    programs++;
    if (trial.failureOnSpark().isPresent()) {
      failedOnSpark++;
      return;
    }
    withRows += trial.hasRows() ? 1 : 0;
    usedEngine += trial.runs().stream().anyMatch(Run::usedEngine) ? 1 : 0;
    fullyNative += trial.runs().stream().anyMatch(Run::isFullyNative) ? 1 : 0;
    replayed += trial.wasReplayed() ? 1 : 0;
  }

  int programs() {
    return programs;
  }

  void assertFairShares() {
    assertThat(share(failedOnSpark)).as("percent that plain Spark fails").isLessThan(5);
    assertThat(share(withRows)).as("percent with rows").isGreaterThan(70);
    assertThat(share(usedEngine)).as("percent that use the engine").isGreaterThan(75);
    assertThat(share(fullyNative)).as("percent fully native").isGreaterThan(35);
    assertThat(share(replayed)).as("percent with a forced replay").isGreaterThan(50);
  }

  private double share(int count) {
    return 100.0 * count / programs;
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%d programs in %.0f s: %.0f%% have rows, %.0f%% use the engine, %.0f%% are fully native,"
            + " %.0f%% had a forced replay, and plain Spark fails %d",
        programs,
        (System.nanoTime() - start) / 1e9,
        share(withRows),
        share(usedEngine),
        share(fullyNative),
        share(replayed),
        failedOnSpark);
  }
}
