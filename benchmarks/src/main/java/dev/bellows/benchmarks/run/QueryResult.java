package dev.bellows.benchmarks.run;

import dev.bellows.benchmarks.suite.Query;
import java.util.Optional;

/** What came of one query on one engine. */
public sealed interface QueryResult {
  Query query();

  /**
   * The query ran to its end.
   *
   * @param offload present for the Bellows engines
   */
  record Finished(
      Query query, double seconds, long rows, Verdict verdict, Optional<Offload> offload)
      implements QueryResult {}

  record Failed(Query query, String error) implements QueryResult {}
}
