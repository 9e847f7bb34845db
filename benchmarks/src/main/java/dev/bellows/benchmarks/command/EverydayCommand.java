package dev.bellows.benchmarks.command;

import com.google.common.base.Splitter;
import dev.bellows.benchmarks.everyday.EverydayBenchmark;
import dev.bellows.benchmarks.everyday.EverydayResult;
import dev.bellows.benchmarks.report.EverydayReport;
import dev.bellows.benchmarks.run.Contender;
import dev.bellows.benchmarks.run.Resources;
import dev.bellows.benchmarks.run.SparkSubmit;
import dev.bellows.benchmarks.suite.Storage;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "everyday",
    sortOptions = false,
    description =
        "Time the steps of everyday PySpark jobs at two sizes, each engine in its own JVM at equal"
            + " memory, and compare the answers with Spark's.")
final class EverydayCommand extends MeasuringCommand {
  private static final double LEAST_SCALE = 0.01;
  private static final List<Contender> DEFAULT_ENGINES =
      List.of(Contender.COMET, Contender.BELLOWS, Contender.BELLOWS_UNFUSED);

  @Option(
      names = "--scale",
      paramLabel = "N",
      description = "Millions of events in the larger size; the smaller has a tenth (default: 2).")
  double scale = 2;

  @Option(
      names = "--engines",
      split = ",",
      paramLabel = "ENGINE",
      converter = SuiteCommand.EngineName.class,
      description = "The engines beside spark (default: comet, bellows, bellows-unfused).")
  List<Contender> engines = new ArrayList<>();

  @Option(
      names = "--steps",
      split = ",",
      paramLabel = "NAME",
      description =
          "Steps, or the groups writes, functions, queries, python and tables (default: all).")
  List<String> steps = new ArrayList<>();

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "Time each step so often, and report the median (default: 1).")
  int runs = 1;

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      converter = Megabytes.class,
      description =
          "Total memory for each engine. Spark has it all as heap; Comet and Bellows have half of it off-heap (default: 8g).")
  long megabytes = 8 * 1024;

  @Option(
      names = "--spark-submit",
      paramLabel = "PROGRAM",
      description =
          "The spark-submit of PySpark 4.1, with pandas and PyArrow (default: the one on the path).")
  @Nullable Path sparkSubmit;

  @Option(
      names = "--output",
      paramLabel = "DIR",
      description = "Where reports and logs go (default: target/everyday in the checkout).")
  Path output = TARGET.resolve("everyday");

  @Override
  public Integer call() throws IOException {
    require(
        scale >= LEAST_SCALE && Double.isFinite(scale),
        "--scale must be " + LEAST_SCALE + " or more");
    require(runs > 0, "--runs must be 1 or more");
    require(!engines.contains(Contender.DUCKDB), "the steps are PySpark, which duckdb cannot run");
    Optional<Path> program =
        (sparkSubmit == null ? onThePath() : Stream.of(sparkSubmit))
            .filter(SparkSubmit::isProgram)
            .findFirst();
    require(
        program.isPresent(),
        "spark-submit was not found. Install PySpark 4.1 with pandas and PyArrow, or name it with --spark-submit");
    Resources given = resources(megabytes);
    long small = Math.round(scale * 100_000);
    EverydayResult result =
        new EverydayBenchmark(
                program.orElseThrow().toAbsolutePath(),
                Stream.concat(
                        Stream.of(Contender.SPARK),
                        (engines.isEmpty() ? DEFAULT_ENGINES : engines).stream())
                    .distinct()
                    .toList(),
                new Resources(
                    given.cores(),
                    megabytes,
                    megabytes / 2,
                    SPARKS_SHUFFLE_PARTITIONS,
                    0,
                    new Storage.Local()),
                dataRoot.toAbsolutePath(),
                List.of(small, 10 * small),
                steps,
                runs)
            .run(output.resolve("logs").toAbsolutePath(), err()::println);
    EverydayReport report = new EverydayReport(result);
    out().print(report.markdown());
    out().flush();
    report.write(output).forEach(file -> err().println("wrote " + file));
    if (!result.isRight()) {
      err().println("bellows: a step failed, or its answer differs from Spark's.");
      return ExitCode.SOFTWARE;
    }
    return ExitCode.OK;
  }

  private static Stream<Path> onThePath() {
    return Splitter.on(File.pathSeparatorChar)
        .splitToStream(System.getenv().getOrDefault("PATH", ""))
        .map(folder -> Path.of(folder, "spark-submit"));
  }
}
