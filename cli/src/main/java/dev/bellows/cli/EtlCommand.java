package dev.bellows.cli;

import dev.bellows.benchmarks.etl.Etl;
import dev.bellows.benchmarks.run.Engine;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "etl",
    sortOptions = false,
    description =
        "Generate raw JSON and CSV, time each step of a job that turns them into Parquet tables,"
            + " each engine in its own JVM at equal memory, and compare the tables with Spark's.")
final class EtlCommand extends SuiteCommand {
  private static final List<Engine> DEFAULT_ENGINES =
      List.of(Engine.SPARK, Engine.BELLOWS, Engine.BELLOWS_UNFUSED);

  @Option(
      names = "--scale",
      order = 1,
      paramLabel = "N",
      description = "Millions of events; 1 is about 400 MB of JSON (default: 3).")
  double scale = 3;

  @Option(
      names = "--engines",
      order = 2,
      split = ",",
      paramLabel = "ENGINE",
      converter = EngineName.class,
      description =
          "Any of spark, bellows, bellows-one-setting, bellows-unfused (default: all but"
              + " bellows-one-setting).")
  List<Engine> engines = new ArrayList<>();

  @Option(
      names = "--warm-up-scale",
      order = 5,
      paramLabel = "N",
      description = "The scale of the warm-up with the whole job; 0 for none (default: 0.1).")
  double warmUpScale = 0.1;

  @Override
  public Integer call() throws IOException {
    for (Engine engine : engines) {
      require(
          engine == Engine.SPARK || engine.isBellows(),
          "the job runs on Spark and Bellows, not on " + engine);
    }
    Etl suite = new Etl();
    return measure(
        suite, scale, warmUpScale, engines.isEmpty() ? DEFAULT_ENGINES : engines, suite.queries());
  }
}
