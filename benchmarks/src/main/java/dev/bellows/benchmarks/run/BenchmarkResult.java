package dev.bellows.benchmarks.run;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** Everything that one run measured. */
public record BenchmarkResult(Benchmark benchmark, List<EngineResult> engines) {
  public Optional<EngineResult> spark() {
    return engines.stream().filter(result -> result.engine() == Engine.SPARK).findFirst();
  }

  /** Spark's total time over this engine's, if both have one. */
  public OptionalDouble speedUp(EngineResult result) {
    OptionalDouble spark = spark().map(EngineResult::totalSeconds).orElse(OptionalDouble.empty());
    OptionalDouble own = result.totalSeconds();
    return spark.isPresent() && own.isPresent()
        ? OptionalDouble.of(spark.getAsDouble() / own.getAsDouble())
        : OptionalDouble.empty();
  }

  /** Why the run counts as failed, if it does. A peer's different answer is only reported. */
  public Optional<String> failure() {
    for (EngineResult result : engines) {
      if (result.engine().isBellows() && result.hasDifferentAnswer()) {
        return Optional.of("an answer of " + result.engine() + " differs from Spark's");
      }
    }
    return engines.stream()
        .filter(result -> !result.isComplete())
        .findFirst()
        .map(result -> result.engine() + " did not finish every " + benchmark.suite().queryNoun());
  }
}
