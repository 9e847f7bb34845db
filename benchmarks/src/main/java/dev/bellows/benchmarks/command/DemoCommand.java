package dev.bellows.benchmarks.command;

import dev.bellows.benchmarks.run.Benchmark;
import dev.bellows.benchmarks.run.BenchmarkResult;
import dev.bellows.benchmarks.run.BenchmarkRunner;
import dev.bellows.benchmarks.run.Contender;
import dev.bellows.benchmarks.suite.SuiteData;
import dev.bellows.benchmarks.tpch.Tpch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    sortOptions = false,
    subcommands = DemoIngestCommand.class,
    description = "Run a small TPC-H with and without Bellows, check the answers, show the times.")
public final class DemoCommand extends MeasuringCommand {
  private static final Tpch SUITE = new Tpch();

  /** Both sides load and compile their code on this before they are timed. */
  private static final double WARM_UP_SCALE = 0.01;

  private static final int BAR_WIDTH = 79;
  private static final int STEP_WIDTH = 30;

  @Option(
      names = "--scale",
      paramLabel = "N",
      description = "The scale factor (default: ${DEFAULT-VALUE}).")
  double scale = 0.3;

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      converter = Megabytes.class,
      description = "Total memory for each side (default: 4g).")
  long megabytes = 4 * 1024;

  @Option(
      names = "--output",
      paramLabel = "DIR",
      description = "Where reports and logs go (default: target/demo in the checkout).")
  Path output = TARGET.resolve("demo");

  @Override
  public Integer call() throws IOException {
    Benchmark benchmark =
        new Benchmark(
            data(SUITE, "--scale", scale),
            Optional.of(SuiteData.under(dataRoot, SUITE, WARM_UP_SCALE)),
            List.of(Contender.SPARK, Contender.BELLOWS),
            SUITE.queries(),
            resources(megabytes));
    BenchmarkResult result;
    try (ProgressBar bar = progressBar(benchmark.steps())) {
      bar.setExtraMessage(fit("starting Spark"));
      result =
          BenchmarkRunner.run(
              benchmark, output.resolve("logs"), step -> bar.setExtraMessage(fit(step)).step());
    } finally {
      err().println();
    }
    return report(result, output);
  }

  private ProgressBar progressBar(int steps) {
    return new ProgressBarBuilder()
        .setTaskName(SUITE.title())
        .setInitialMax(steps)
        .setStyle(ProgressBarStyle.ASCII)
        .hideEta() // The steps differ too much in length.
        .continuousUpdate()
        .setConsumer(new DelegatingProgressBarConsumer(this::redraw, BAR_WIDTH))
        .build();
  }

  private void redraw(String bar) {
    err().print("\r" + bar);
    err().flush();
  }

  /** A text of constant width keeps the bar from jumping. */
  private static String fit(String step) {
    return (step + " ".repeat(STEP_WIDTH)).substring(0, STEP_WIDTH);
  }
}
