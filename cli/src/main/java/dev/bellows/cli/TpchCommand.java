package dev.bellows.cli;

import dev.bellows.benchmarks.run.Benchmark;
import dev.bellows.benchmarks.run.BenchmarkRunner;
import dev.bellows.benchmarks.run.Engine;
import dev.bellows.benchmarks.tpch.TpchData;
import dev.bellows.benchmarks.tpch.TpchQuery;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

@Command(
    name = "tpch",
    sortOptions = false,
    description =
        "Generate TPC-H, time each engine in its own JVM at equal memory, compare every answer"
            + " with Spark's, and write a table and a chart.")
final class TpchCommand extends MeasuringCommand {
  @Option(
      names = "--scale",
      paramLabel = "N",
      description = "The scale factor; 1 is about 300 MB of Parquet (default: 1).")
  double scale = 1;

  @Option(
      names = "--engines",
      split = ",",
      paramLabel = "ENGINE",
      converter = EngineName.class,
      description = "Any of ${COMPLETION-CANDIDATES} (default: all).")
  List<Engine> engines = new ArrayList<>();

  @Option(
      names = "--queries",
      split = ",",
      paramLabel = "N",
      converter = QueryName.class,
      description = "The queries to time, such as 1,6,21 (default: all 22).")
  List<TpchQuery> queries = new ArrayList<>();

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      converter = Megabytes.class,
      description =
          "Total memory for each engine. Spark has it all as heap; Comet and Bellows split it 4:10"
              + " between heap and off-heap (default: 14g).")
  long megabytes = 14 * 1024;

  @Option(
      names = "--warm-up-scale",
      paramLabel = "N",
      description = "The scale of the warm-up with all 22 queries; 0 for none (default: 0.1).")
  double warmUpScale = 0.1;

  @Option(
      names = "--output",
      paramLabel = "DIR",
      description = "Where reports and logs go (default: target/tpch-<scale> in the checkout).")
  @Nullable Path output;

  @Override
  public Integer call() throws IOException {
    Benchmark benchmark =
        new Benchmark(
            data("--scale", scale),
            warmUpScale == 0 ? Optional.empty() : Optional.of(data("--warm-up-scale", warmUpScale)),
            engines.isEmpty() ? List.of(Engine.values()) : engines.stream().distinct().toList(),
            queries.isEmpty() ? TpchQuery.all() : queries.stream().distinct().toList(),
            resources(megabytes));
    Path folder = output != null ? output : TARGET.resolve("tpch-" + TpchData.label(scale));
    return report(BenchmarkRunner.run(benchmark, folder.resolve("logs"), err()::println), folder);
  }

  static final class EngineName implements ITypeConverter<Engine> {
    @Override
    public Engine convert(String name) {
      return Arrays.stream(Engine.values())
          .filter(engine -> engine.toString().equalsIgnoreCase(name.strip()))
          .findFirst()
          .orElseThrow(
              () ->
                  new TypeConversionException(
                      "'" + name + "' is not one of " + Arrays.toString(Engine.values())));
    }
  }

  static final class QueryName implements ITypeConverter<TpchQuery> {
    @Override
    public TpchQuery convert(String name) {
      try {
        return new TpchQuery(Integer.parseInt(name.strip().replaceFirst("^[qQ]", "")));
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException("'" + name + "' is not a query from 1 to 22");
      }
    }
  }
}
