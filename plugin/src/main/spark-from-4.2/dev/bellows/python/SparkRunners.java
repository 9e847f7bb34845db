package dev.bellows.python;

import java.util.Optional;

/** From Spark 4.2, Spark's own operators call Python. */
final class SparkRunners {
  private SparkRunners() {}

  static Optional<ArrowRunners> find() {
    return Optional.empty();
  }
}
