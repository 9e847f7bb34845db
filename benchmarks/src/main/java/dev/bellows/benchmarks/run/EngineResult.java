package dev.bellows.benchmarks.run;

import dev.bellows.benchmarks.run.QueryResult.Finished;
import java.util.List;
import java.util.OptionalDouble;

/**
 * One run of one engine.
 *
 * @param queries in the benchmark's order
 * @param residentMegabytes the peak, if it is known
 */
public record EngineResult(
    Contender engine, List<QueryResult> queries, OptionalDouble residentMegabytes) {
  public List<Finished> finished() {
    return queries.stream().filter(Finished.class::isInstance).map(Finished.class::cast).toList();
  }

  /** Empty if a query failed: a sum without it would flatter the engine. */
  public OptionalDouble totalSeconds() {
    return isComplete()
        ? OptionalDouble.of(finished().stream().mapToDouble(Finished::seconds).sum())
        : OptionalDouble.empty();
  }

  boolean isComplete() {
    return finished().size() == queries.size();
  }

  public boolean hasDifferentAnswer() {
    return finished().stream().anyMatch(query -> query.verdict() instanceof Verdict.Different);
  }
}
