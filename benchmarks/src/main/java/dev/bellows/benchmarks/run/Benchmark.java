package dev.bellows.benchmarks.run;

import dev.bellows.benchmarks.suite.Query;
import dev.bellows.benchmarks.suite.Suite;
import dev.bellows.benchmarks.suite.SuiteData;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What to measure.
 *
 * @param warmUp the data over which each engine first runs all the suite's queries, untimed
 * @param runs how often the engines take turns, each time in a new JVM
 */
public record Benchmark(
    SuiteData data,
    Optional<SuiteData> warmUp,
    List<Contender> engines,
    List<Query> queries,
    Resources resources,
    int runs) {
  public Benchmark {
    // In the enum's order Spark is first, so its answers are there for the others.
    engines = engines.stream().distinct().sorted().toList();
  }

  public Benchmark(
      SuiteData data,
      Optional<SuiteData> warmUp,
      List<Contender> engines,
      List<Query> queries,
      Resources resources) {
    this(data, warmUp, engines, queries, resources, 1);
  }

  public Suite suite() {
    return data.suite();
  }

  /** How many lines of progress a run gives: one for each table written and each query run. */
  public int steps() {
    int tables = dataSets().stream().mapToInt(set -> set.missingTables().size()).sum();
    int warmUpQueries = warmUp.isPresent() ? suite().queries().size() : 0;
    return tables + runs * engines.size() * (warmUpQueries + queries.size());
  }

  List<SuiteData> dataSets() {
    return Stream.concat(warmUp.stream(), Stream.of(data)).distinct().toList();
  }
}
