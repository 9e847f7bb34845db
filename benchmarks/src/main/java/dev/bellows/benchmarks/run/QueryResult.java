package dev.bellows.benchmarks.run;

import dev.bellows.benchmarks.tpch.TpchQuery;
import java.util.Optional;

/** What came of one query on one engine. */
public sealed interface QueryResult {
  TpchQuery query();

  /**
   * The query ran to its end.
   *
   * @param offload present for the Bellows engines
   */
  record Finished(
      TpchQuery query, double seconds, int rows, Verdict verdict, Optional<Offload> offload)
      implements QueryResult {}

  record Failed(TpchQuery query, String error) implements QueryResult {}
}
