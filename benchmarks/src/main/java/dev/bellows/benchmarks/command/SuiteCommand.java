package dev.bellows.benchmarks.command;

import dev.bellows.benchmarks.run.Benchmark;
import dev.bellows.benchmarks.run.BenchmarkRunner;
import dev.bellows.benchmarks.run.Contender;
import dev.bellows.benchmarks.suite.Suite;
import dev.bellows.benchmarks.suite.SuiteData;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** What the subcommands of {@code bench} share. Each has the name of its suite. */
abstract class SuiteCommand extends MeasuringCommand {
  @Option(
      names = "--memory",
      order = 4,
      paramLabel = "SIZE",
      converter = Megabytes.class,
      description =
          "Total memory for each engine. Spark has it all as heap; Comet and Bellows split it 4:10"
              + " between heap and off-heap (default: 14g).")
  long megabytes = 14 * 1024;

  @Option(
      names = "--output",
      order = 6,
      paramLabel = "DIR",
      description =
          "Where reports and logs go (default: target/${COMMAND-NAME}-<scale> in the checkout).")
  @Nullable Path output;

  final Optional<SuiteData> warmUp(Suite suite, double scale) {
    return scale == 0 ? Optional.empty() : Optional.of(data(suite, "--warm-up-scale", scale));
  }

  /** Runs the benchmark, reports it and returns the exit status. */
  final int measure(Benchmark benchmark) throws IOException {
    Path folder = outputFolder(benchmark.data());
    return report(BenchmarkRunner.run(benchmark, folder.resolve("logs"), err()::println), folder);
  }

  final Path outputFolder(SuiteData data) {
    return output != null
        ? output
        : TARGET.resolve(data.suite().name() + "-" + SuiteData.label(data.scale()));
  }

  static final class EngineName implements ITypeConverter<Contender> {
    @Override
    public Contender convert(String name) {
      return Arrays.stream(Contender.values())
          .filter(engine -> engine.toString().equalsIgnoreCase(name.strip()))
          .findFirst()
          .orElseThrow(
              () ->
                  new TypeConversionException(
                      "'" + name + "' is not one of " + Arrays.toString(Contender.values())));
    }
  }
}
