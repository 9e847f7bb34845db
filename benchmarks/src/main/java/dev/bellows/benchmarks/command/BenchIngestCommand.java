package dev.bellows.benchmarks.command;

import dev.bellows.benchmarks.ingest.BacklogStudies;
import dev.bellows.benchmarks.ingest.CompactionStudy;
import dev.bellows.benchmarks.ingest.Contender;
import dev.bellows.benchmarks.ingest.LatencyStudy;
import dev.bellows.benchmarks.ingest.SnapshotStudy;
import dev.bellows.benchmarks.report.MeasuredCases;
import dev.bellows.command.DurationOption;
import dev.bellows.command.Subcommand;
import dev.bellows.lake.pipeline.Pipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "ingest",
    sortOptions = false,
    description =
        "Time ingest against Iceberg's own Spark and Flink sinks, or study one of its settings.")
final class BenchIngestCommand extends Subcommand {
  enum Study {
    SINKS,
    LATENCY,
    WORKERS,
    COMPACTION,
    SNAPSHOTS
  }

  @Parameters(
      arity = "0..1",
      paramLabel = "STUDY",
      description = "sinks (the default), latency, workers, compaction or snapshots.")
  Study study = Study.SINKS;

  @Option(
      names = "--records",
      paramLabel = "N",
      description = "The backlog, of about 200 bytes each (default: ${DEFAULT-VALUE}).")
  long records = 6_000_000;

  @Option(
      names = "--sinks",
      split = ",",
      paramLabel = "NAME",
      description = "Some of ${COMPLETION-CANDIDATES} (default: all).")
  List<Contender> contenders = List.of(Contender.values());

  @Option(
      names = "--heap",
      paramLabel = "SIZE",
      converter = MeasuringCommand.Megabytes.class,
      description = "For sinks, latency and workers: the heap of each writer's JVM (default: 2g).")
  long megabytes = 2048;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "For latency: records a second (default: ${DEFAULT-VALUE}).")
  long rate = 100_000;

  @Option(
      names = "--engines",
      split = ",",
      paramLabel = "NAME",
      description = "For latency: flink, spark or both (the default).")
  List<Pipeline.Runner> engines = List.of(Pipeline.Runner.FLINK, Pipeline.Runner.SPARK);

  @Option(
      names = "--commit-intervals",
      split = ",",
      paramLabel = "TIME",
      converter = DurationOption.class,
      description = "For latency (default: 1s).")
  List<Duration> intervals = List.of(Duration.ofSeconds(1));

  @Option(
      names = "--output",
      paramLabel = "DIR",
      description = "Where the chart goes (default: target/bench in the checkout).")
  Path output = MeasuringCommand.TARGET.resolve("bench");

  @Override
  public Integer call() throws IOException, InterruptedException, ExecutionException {
    require(records > 0 && rate > 0, "--records and --rate must be 1 or more");
    Path chart =
        Files.createDirectories(output)
            .resolve("ingest-" + study.name().toLowerCase(Locale.ROOT) + ".svg");
    String heap = megabytes + "m";
    MeasuredCases result =
        switch (study) {
          case SINKS -> new BacklogStudies(records, heap, err()::println).sinks(contenders);
          case LATENCY -> new LatencyStudy(rate, heap, err()::println).run(engines, intervals);
          case WORKERS -> new BacklogStudies(records, heap, err()::println).workers();
          case COMPACTION -> new CompactionStudy(records, heap, err()::println).run();
          case SNAPSHOTS -> SnapshotStudy.run();
        };
    out().print(result.toMarkdown());
    out().flush();
    err().println("wrote " + Files.writeString(chart, result.toSvg()));
    return ExitCode.OK;
  }
}
