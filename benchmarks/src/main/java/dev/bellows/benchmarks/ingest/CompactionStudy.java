package dev.bellows.benchmarks.ingest;

import dev.bellows.benchmarks.report.MeasuredCases;
import dev.bellows.command.EmbeddedIngest;
import dev.bellows.lake.maintain.Maintenance;
import dev.bellows.lake.pipeline.MaintenancePolicy;
import dev.bellows.lake.pipeline.Pipeline;
import dev.bellows.lake.run.IngestJob;
import dev.bellows.lake.spark.SparkEngine;
import dev.bellows.lake.table.Catalogs;
import dev.bellows.lake.table.FileRows;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.spark.sql.SparkSession;

/** What each kind of compaction costs, and what it gains plain Spark's query for one sensor. */
public record CompactionStudy(long records, String heap, Consumer<String> progress) {
  /** Scaled down with the data, so that the partition has several files. */
  private static final long FILE_BYTES = 8 << 20;

  private static final int SENSOR = 2500;
  private static final int RUNS = 7;

  public MeasuredCases run() throws IOException, InterruptedException, ExecutionException {
    MeasuredCases result =
        new MeasuredCases(
            "Compaction", "Seconds to compact", "Files", "Query: MB of files", "Query: seconds");
    try (Backlog backlog = new Backlog(records, heap)) {
      backlog.produce();
      for (MaintenancePolicy.Compaction kind :
          List.of(
              MaintenancePolicy.Compaction.NONE,
              MaintenancePolicy.Compaction.Z_ORDER,
              MaintenancePolicy.Compaction.SORT)) {
        String name = kind.name().toLowerCase(Locale.ROOT).replace('_', '-');
        progress.accept("Compaction: " + name + ".");
        Pipeline pipeline = Sandbox.read(backlog.pipeline(kind.name(), ""));
        try (SparkSession spark =
            EmbeddedIngest.plainSpark(EmbeddedIngest.catalogSettings(pipeline))) {
          new SparkEngine(spark)
              .run(new IngestJob(pipeline, IngestJob.Extent.UNTIL_CAUGHT_UP, IngestJob.Loss.STOP));
          double compacting = seconds(() -> compact(pipeline, kind));
          String query =
              "select avg(temperature), max(at) from bellows.%s where sensor = 'sensor-%d'"
                  .formatted(pipeline.destination().table(), SENSOR);
          double[] queries =
              IntStream.range(0, RUNS)
                  .mapToDouble(run -> seconds(() -> spark.sql(query).collect()))
                  .sorted()
                  .toArray();
          Catalogs.use(
              pipeline.destination().catalog(),
              catalog -> {
                Table table = Catalogs.load(catalog, pipeline.destination().table());
                result.add(
                    name,
                    kind == MaintenancePolicy.Compaction.NONE ? Double.NaN : compacting,
                    FileRows.files(table).size(),
                    megabytesToRead(table),
                    queries[RUNS / 2]);
              });
        }
      }
    }
    return result;
  }

  private static void compact(Pipeline pipeline, MaintenancePolicy.Compaction kind) {
    MaintenancePolicy policy =
        new MaintenancePolicy(
            kind, "", Duration.ZERO, FILE_BYTES, null, null, MaintenancePolicy.DEFAULT.orphanAge());
    Maintenance.ofPipeline(pipeline, policy, Maintenance.Mode.APPLY, step -> {});
  }

  private static double megabytesToRead(Table table) {
    LongAdder bytes = new LongAdder();
    FileRows.forEach(
        table.newScan().filter(Expressions.equal("sensor", "sensor-" + SENSOR)).planFiles(),
        file -> bytes.add(file.length()));
    return bytes.sum() / 1e6;
  }

  private static double seconds(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }
}
