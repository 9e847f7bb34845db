package dev.bellows.benchmarks.ingest;

import dev.bellows.benchmarks.report.MeasuredCases;
import dev.bellows.lake.broker.Readings;
import dev.bellows.lake.decode.KafkaColumns;
import dev.bellows.lake.pipeline.Pipeline;
import dev.bellows.lake.table.Catalogs;
import dev.bellows.lake.table.FileRows;
import dev.bellows.lake.table.Tables;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;

/**
 * Sends readings at a steady rate, and notes when another reader of the catalog first sees each in
 * the table.
 */
public record LatencyStudy(long recordsASecond, String heap, Consumer<String> progress) {
  private static final Duration WARM_UP = Duration.ofSeconds(20);
  private static final Duration MEASURED = Duration.ofSeconds(30);
  private static final long TICK_MILLIS = 20;

  public MeasuredCases run(List<Pipeline.Runner> engines, List<Duration> intervals)
      throws IOException, InterruptedException, ExecutionException {
    MeasuredCases result =
        new MeasuredCases(
            "Engine and interval",
            "Records a second",
            "Median seconds",
            "99% within",
            "Cores busy",
            "Files a minute");
    for (Pipeline.Runner engine : engines) {
      for (Duration interval : intervals) {
        String name = engine + ", " + interval.toMillis() + " ms";
        progress.accept("Running " + name + ".");
        result.add(name, measure(engine, interval));
      }
    }
    return result;
  }

  private double[] measure(Pipeline.Runner engine, Duration interval)
      throws IOException, InterruptedException, ExecutionException {
    try (Sandbox sandbox = new Sandbox()) {
      Path file =
          sandbox.pipeline(
              "live",
              "live",
              "engine: %s\ncommit-interval: %dms\nretention: {snapshots: 10m}\n"
                  .formatted(engine, interval.toMillis()));
      Pipeline pipeline = Sandbox.read(file);
      Readings readings = sandbox.newTopic("live");
      Catalog catalog = Catalogs.open(pipeline.destination().catalog());
      try (readings;
          Child writer = Child.bellows(heap, sandbox.file("log"), "ingest", file.toString())) {
        readings.send(1, Instant.now());
        while (Sandbox.rows(pipeline) == 0) {
          writer.requireAlive();
          Thread.sleep(TICK_MILLIS * 10);
        }
        return new Watch(
                Catalogs.load(catalog, pipeline.destination().table()),
                readings,
                writer,
                recordsASecond)
            .measure();
      } finally {
        Catalogs.close(catalog);
      }
    }
  }

  private static final class Watch {
    private final Table table;
    private final Readings readings;
    private final Child writer;
    private final long recordsASecond;

    private final Map<Long, Long> snapshotsSeenAt = new HashMap<>();

    Watch(Table table, Readings readings, Child writer, long recordsASecond) {
      this.table = table;
      this.readings = readings;
      this.writer = writer;
      this.recordsASecond = recordsASecond;
    }

    double[] measure() throws InterruptedException {
      sendFor(WARM_UP);
      awaitAll();
      long from = System.currentTimeMillis();
      Duration processor = writer.processorTime();
      sendFor(MEASURED);
      double seconds = (System.currentTimeMillis() - from) / 1e3;
      double cores = writer.processorTime().minus(processor).toMillis() / 1e3 / seconds;
      awaitAll();
      LongStream.Builder delays = LongStream.builder();
      long files = 0;
      for (Map.Entry<Long, Long> snapshot : snapshotsSeenAt.entrySet()) {
        long seen = snapshot.getValue();
        for (FileScanTask file : filesAddedBy(snapshot.getKey())) {
          files += seen >= from && seen < from + seconds * 1e3 ? 1 : 0;
          sendTimes(file).filter(sent -> sent >= from).forEach(sent -> delays.add(seen - sent));
        }
      }
      long[] sorted = delays.build().sorted().toArray();
      return new double[] {
        sorted.length / seconds,
        sorted[sorted.length / 2] / 1e3,
        sorted[(int) (sorted.length * 0.99)] / 1e3,
        cores,
        files * 60 / seconds
      };
    }

    private List<FileScanTask> filesAddedBy(long snapshot) {
      List<FileScanTask> files = new ArrayList<>();
      FileRows.forEach(
          table
              .newIncrementalAppendScan()
              .fromSnapshotInclusive(snapshot)
              .toSnapshot(snapshot)
              .planFiles(),
          files::add);
      return files;
    }

    private LongStream sendTimes(FileScanTask file) {
      LongStream.Builder millis = LongStream.builder();
      FileRows.forEach(
          FileRows.of(table, file, table.schema().select(KafkaColumns.TIMESTAMP)),
          row -> millis.add(((OffsetDateTime) row.get(0)).toInstant().toEpochMilli()));
      return millis.build();
    }

    /** A producer that cannot keep up shows as a lower rate. */
    private void sendFor(Duration time) throws InterruptedException {
      long start = System.currentTimeMillis();
      long before = readings.sent();
      for (long now = 0; now < time.toMillis(); now = System.currentTimeMillis() - start) {
        readings.send(
            Math.min(
                before + recordsASecond * now / 1000 - readings.sent(), recordsASecond / 10 + 1),
            Instant.now());
        look();
      }
    }

    private void awaitAll() throws InterruptedException {
      while (Tables.rows(table) < readings.sent()) {
        look();
      }
    }

    private void look() throws InterruptedException {
      writer.requireAlive();
      Thread.sleep(TICK_MILLIS);
      table.refresh();
      table
          .snapshots()
          .forEach(
              snapshot ->
                  snapshotsSeenAt.putIfAbsent(snapshot.snapshotId(), System.currentTimeMillis()));
    }
  }
}
