package dev.bellows.cli;

import dev.bellows.benchmarks.run.Engine;
import dev.bellows.benchmarks.tpch.Tpch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "tpch",
    sortOptions = false,
    description =
        "Generate TPC-H, time each engine in its own JVM at equal memory, compare every answer"
            + " with Spark's, and write a table and a chart.")
final class TpchCommand extends SuiteCommand {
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
  List<Engine> engines = new ArrayList<>();

  @Option(
      names = "--queries",
      order = 3,
      split = ",",
      paramLabel = "N",
      description = "The queries to time, such as 1,6,21 (default: all 22).")
  List<String> queries = new ArrayList<>();

  @Option(
      names = "--warm-up-scale",
      order = 5,
      paramLabel = "N",
      description = "The scale of the warm-up with all 22 queries; 0 for none (default: 0.1).")
  double warmUpScale = 0.1;

  @Override
  public Integer call() throws IOException {
    Tpch suite = new Tpch();
    List<Engine> chosen = engines.isEmpty() ? List.of(Engine.values()) : engines;
    return measure(suite, scale, warmUpScale, chosen, choose(suite, queries));
  }
}
