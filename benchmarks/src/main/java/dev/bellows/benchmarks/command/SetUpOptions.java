package dev.bellows.benchmarks.command;

import dev.bellows.benchmarks.run.Resources;
import dev.bellows.benchmarks.suite.DeltaStorage;
import dev.bellows.benchmarks.suite.IcebergStorage;
import dev.bellows.benchmarks.suite.Storage;
import dev.bellows.command.Subcommand;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How the engines of a suite of queries are deployed. */
final class SetUpOptions {
  private static final long LEAST_HEAP_MEGABYTES = 512;

  @Option(
      names = "--heap",
      paramLabel = "SIZE",
      converter = MeasuringCommand.Megabytes.class,
      description =
          "The part of --memory that is heap for Comet and Bellows (default: 4/14 of it).")
  @Nullable Long heapMegabytes;

  @Option(
      names = "--executors",
      paramLabel = "N",
      description =
          "Share the cores and memory among so many executors (default: none, which is local mode).")
  int executors;

  @Option(
      names = "--shuffle-partitions",
      paramLabel = "N",
      description = "Spark's shuffle partitions (default: ${DEFAULT-VALUE}).")
  int shufflePartitions = MeasuringCommand.SHUFFLE_PARTITIONS;

  @Option(names = "--iceberg", description = "Read the data from Iceberg tables.")
  boolean iceberg;

  @Option(names = "--delta", description = "Read the data from Delta tables.")
  boolean delta;

  @Option(
      names = "--deletes",
      description = "With --iceberg or --delta: deletion vectors delete 2%% of the tables' rows.")
  boolean deletes;

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "Run each engine so often, and report its median run (default: 1).")
  int runs = 1;

  int runs(Subcommand command) {
    command.require(runs > 0, "--runs must be 1 or more");
    return runs;
  }

  Resources resources(MeasuringCommand command, long megabytes) {
    long heap =
        heapMegabytes != null ? heapMegabytes : command.resources(megabytes).pluginHeapMegabytes();
    Resources resources =
        new Resources(
            command.cores(), megabytes, heap, shufflePartitions, executors, storage(command));
    command.require(shufflePartitions > 0, "--shuffle-partitions must be 1 or more");
    command.require(
        executors == 0 || (executors > 0 && resources.cores() % executors == 0),
        "--executors must divide --cores");
    command.require(heap < megabytes, "--heap must be less than --memory");
    command.require(
        resources.share(heap) >= LEAST_HEAP_MEGABYTES,
        "Spark needs a heap of "
            + LEAST_HEAP_MEGABYTES
            + "m in each JVM; raise --heap or --memory");
    return resources;
  }

  private Storage storage(Subcommand command) {
    command.require(!(iceberg && delta), "--iceberg and --delta exclude each other");
    command.require(!deletes || iceberg || delta, "--deletes needs --iceberg or --delta");
    if (delta) {
      return new DeltaStorage(deletes);
    }
    return iceberg ? new IcebergStorage(deletes) : new Storage.Local();
  }
}
