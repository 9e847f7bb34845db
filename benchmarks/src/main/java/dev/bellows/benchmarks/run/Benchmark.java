package dev.bellows.benchmarks.run;

import dev.bellows.benchmarks.tpch.TpchData;
import dev.bellows.benchmarks.tpch.TpchQuery;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What to measure.
 *
 * @param warmUp the data over which each engine first runs all 22 queries, untimed
 */
public record Benchmark(
    TpchData data,
    Optional<TpchData> warmUp,
    List<Engine> engines,
    List<TpchQuery> queries,
    Resources resources) {

  /** How many lines of progress a run gives: one for each table written and each query run. */
  public int steps() {
    int tables = dataSets().stream().mapToInt(set -> set.missingTables().size()).sum();
    int warmUpQueries = warmUp.isPresent() ? TpchQuery.all().size() : 0;
    return tables + engines.size() * (warmUpQueries + queries.size());
  }

  List<TpchData> dataSets() {
    return Stream.concat(warmUp.stream(), Stream.of(data)).distinct().toList();
  }
}
