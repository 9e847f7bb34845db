package dev.bellows.benchmarks.run;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** Everything that a benchmark measured. */
public record BenchmarkResult(Benchmark benchmark, List<EngineResult> runs) {
  /**
   * Each engine's run with the median total, or else one that went wrong, so that none is hidden.
   */
  public List<EngineResult> engines() {
    return runs.stream().map(EngineResult::engine).distinct().map(this::reportedRun).toList();
  }

  /** The quickest first. */
  public List<EngineResult> runsOf(Contender engine) {
    return runs.stream()
        .filter(run -> run.engine() == engine)
        .sorted(Comparator.comparingDouble(run -> run.totalSeconds().orElse(Double.NaN)))
        .toList();
  }

  private EngineResult reportedRun(Contender engine) {
    List<EngineResult> sorted = runsOf(engine);
    return sorted.stream()
        .filter(run -> !run.isComplete() || (engine.isBellows() && run.hasDifferentAnswer()))
        .findFirst()
        .orElse(sorted.get(sorted.size() / 2));
  }

  public Optional<EngineResult> spark() {
    return engines().stream().filter(result -> result.engine() == Contender.SPARK).findFirst();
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
    for (EngineResult result : engines()) {
      if (result.engine().isBellows() && result.hasDifferentAnswer()) {
        return Optional.of("an answer of " + result.engine() + " differs from Spark's");
      }
    }
    return engines().stream()
        .filter(result -> !result.isComplete())
        .findFirst()
        .map(result -> result.engine() + " did not finish every " + benchmark.suite().queryNoun());
  }
}
