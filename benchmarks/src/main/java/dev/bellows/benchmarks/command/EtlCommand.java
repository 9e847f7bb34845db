package dev.bellows.benchmarks.command;

import dev.bellows.benchmarks.etl.Etl;
import dev.bellows.benchmarks.etl.PySparkEtl;
import dev.bellows.benchmarks.run.Benchmark;
import dev.bellows.benchmarks.run.Contender;
import dev.bellows.benchmarks.run.Resources;
import dev.bellows.benchmarks.run.SparkSubmit;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "etl",
    sortOptions = false,
    description =
        "Generate raw JSON and CSV, time each step of a job that turns them into Parquet tables,"
            + " each engine in its own JVM at equal memory, and compare the tables with Spark's.")
final class EtlCommand extends SuiteCommand {
  private static final long DRIVER_MEGABYTES = 3 * 1024;

  private static final List<Contender> DEFAULT_ENGINES =
      List.of(Contender.SPARK, Contender.BELLOWS, Contender.BELLOWS_UNFUSED);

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
  List<Contender> engines = new ArrayList<>();

  @Option(
      names = "--warm-up-scale",
      order = 5,
      paramLabel = "N",
      description = "The scale of the warm-up with the whole job; 0 for none (default: 0.1).")
  double warmUpScale = 0.1;

  @Option(
      names = "--spark-submit",
      order = 7,
      paramLabel = "PROGRAM",
      description =
          "Submit the job as a Python script with this spark-submit of Spark 4.1, in a cold JVM with a 3 GB driver, 200 shuffle partitions and Bellows' one setting.")
  @Nullable Path sparkSubmit;

  @Override
  public Integer call() throws IOException {
    return sparkSubmit == null ? runEmbedded() : submit(sparkSubmit);
  }

  private int submit(Path program) throws IOException {
    require(
        SparkSubmit.isProgram(program),
        "--spark-submit must name a program, and " + program + " is none");
    for (String option : List.of("--engines", "--memory", "--warm-up-scale")) {
      require(
          !spec.commandLine().getParseResult().hasMatchedOption(option),
          option + " does not apply with --spark-submit");
    }
    PySparkEtl suite = new PySparkEtl(program.toAbsolutePath().toString());
    Resources defaults = new Resources(cores(), DRIVER_MEGABYTES, SPARKS_SHUFFLE_PARTITIONS);
    return measure(
        new Benchmark(
            data(suite, "--scale", scale),
            Optional.empty(),
            List.of(Contender.SPARK, Contender.BELLOWS_ONE_SETTING),
            suite.queries(),
            defaults));
  }

  private int runEmbedded() throws IOException {
    for (Contender engine : engines) {
      require(
          engine == Contender.SPARK || engine.isBellows(),
          "the job runs on Spark and Bellows, not on " + engine);
    }
    Etl suite = new Etl();
    return measure(
        new Benchmark(
            data(suite, "--scale", scale),
            warmUp(suite, warmUpScale),
            engines.isEmpty() ? DEFAULT_ENGINES : engines,
            suite.queries(),
            resources(megabytes)));
  }
}
