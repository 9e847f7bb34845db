package dev.bellows.benchmarks.everyday;

import dev.bellows.benchmarks.run.Contender;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The timings of each engine, with plain Spark among them. */
public record EverydayResult(Map<Contender, List<StepTiming>> timings) {
  public List<StepTiming> of(Contender engine) {
    return timings.getOrDefault(engine, List.of());
  }

  /** The same step and size on another engine. */
  public StepTiming on(Contender engine, StepTiming step) {
    return of(engine).stream()
        .filter(other -> other.step().equals(step.step()) && other.rows() == step.rows())
        .findFirst()
        .orElseThrow();
  }

  /** Why the engine's time for this step does not count. */
  public Optional<String> fault(Contender engine, StepTiming step) {
    StepTiming own = on(engine, step);
    String sparks = on(Contender.SPARK, step).answer();
    if (own.failure() != null) {
      return Optional.of("failed with " + own.failure());
    }
    if (sparks == null) {
      return Optional.of("has no answer of Spark's to compare with");
    }
    return sparks.equals(own.answer()) ? Optional.empty() : Optional.of("differs from Spark");
  }

  /** How many times as fast as Spark; 0 for a fault. */
  public double gain(Contender engine, StepTiming step) {
    return fault(engine, step).isPresent()
        ? 0
        : on(Contender.SPARK, step).seconds() / on(engine, step).seconds();
  }

  /** A peer's faults are reported, and do not fail the benchmark. */
  public boolean isRight() {
    return timings.keySet().stream()
        .filter(engine -> !engine.isComet())
        .allMatch(engine -> of(engine).stream().allMatch(step -> fault(engine, step).isEmpty()));
  }
}
