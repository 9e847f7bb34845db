package dev.bellows.python;

import java.util.Optional;

/** Before Spark 4.1, Spark's own operators call Python. */
final class SparkRunners {
  private SparkRunners() {}

  static Optional<ArrowRunners> find() {
    return Optional.empty();
  }
}
