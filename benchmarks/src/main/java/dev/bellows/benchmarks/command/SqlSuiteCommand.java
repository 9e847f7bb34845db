package dev.bellows.benchmarks.command;

import dev.bellows.benchmarks.run.Benchmark;
import dev.bellows.benchmarks.run.Contender;
import dev.bellows.benchmarks.suite.Query;
import dev.bellows.benchmarks.suite.SqlSuite;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What the suites of SQL queries share. */
@Command(sortOptions = false)
abstract class SqlSuiteCommand extends SuiteCommand {
  static final String STEPS =
      ", time each engine in its own JVM at equal memory, compare every answer with Spark's, and write a table and a chart.";

  @Option(
      names = "--scale",
      order = 1,
      paramLabel = "N",
      description = "The scale factor; 1 is about 300 MB of Parquet (default: 1).")
  double scale = 1;

  @Option(
      names = "--engines",
      order = 2,
      split = ",",
      paramLabel = "ENGINE",
      converter = EngineName.class,
      description = "Any of ${COMPLETION-CANDIDATES} (default: all).")
  List<Contender> engines = List.of(Contender.values());

  @Option(
      names = "--queries",
      order = 3,
      split = ",",
      paramLabel = "N",
      description = "The queries to time, such as 1,6,21 (default: all).")
  List<String> queries = List.of();

  @Option(
      names = "--warm-up-scale",
      order = 5,
      paramLabel = "N",
      description = "The scale of the warm-up with all queries; 0 for none (default: 0.1).")
  double warmUpScale = 0.1;

  @Mixin SetUpOptions setUp = new SetUpOptions();

  final int measure(SqlSuite suite) throws IOException {
    return measure(
        new Benchmark(
            data(suite, "--scale", scale),
            warmUp(suite, warmUpScale),
            engines,
            chosenQueries(suite),
            setUp.resources(this, megabytes),
            setUp.runs(this)));
  }

  private List<Query> chosenQueries(SqlSuite suite) {

    List<Query> chosen = new ArrayList<>();
    for (String name : queries) {
      List<Query> found = suite.find(name);
      require(
          !found.isEmpty(),
          "Invalid value for option '--queries' (N): '%s' is not a query %s"
              .formatted(name, suite.choices()));
      chosen.addAll(found);
    }
    return queries.isEmpty() ? suite.queries() : chosen.stream().distinct().toList();
  }
}
