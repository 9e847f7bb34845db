package dev.bellows.cli;

import dev.bellows.benchmarks.run.Engine;
import dev.bellows.benchmarks.tpcds.Tpcds;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "tpcds",
    sortOptions = false,
    description =
        "Generate TPC-DS, time each engine in its own JVM at equal memory, compare every answer"
            + " with Spark's, and write a table and a chart.")
final class TpcdsCommand extends SuiteCommand {
  private static final int LARGEST_SCALE = 100_000;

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
      description = "The queries to time, such as 3,14a,23 (default: all 99).")
  List<String> queries = new ArrayList<>();

  @Option(
      names = "--warm-up-scale",
      order = 5,
      paramLabel = "N",
      description = "The scale of the warm-up with all 99 queries; 0 for none (default: 0.1).")
  double warmUpScale = 0.1;

  @Override
  public Integer call() throws IOException {
    requireExact("--scale", scale);
    requireExact("--warm-up-scale", warmUpScale);
    Tpcds suite = new Tpcds();
    List<Engine> chosen = engines.isEmpty() ? List.of(Engine.values()) : engines;
    return measure(suite, scale, warmUpScale, chosen, choose(suite, queries));
  }

  /** Above 1 the generator drops a scale's fraction, and the report would name the wrong size. */
  private void requireExact(String option, double value) {
    require(
        value < 1 || (value == Math.rint(value) && value <= LARGEST_SCALE),
        option + " must be under 1, or a whole number up to " + LARGEST_SCALE);
  }
}
