package dev.bellows;

import static dev.bellows.LocalSpark.spark;
import static dev.bellows.LocalSpark.table;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.bellows.execution.BellowsFusedExec;
import dev.bellows.interop.Scala;
import dev.bellows.offload.PlanReport;
import java.io.File;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.apache.commons.io.FileUtils;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.storage.DiskBlockManager;
import org.apache.spark.storage.ShuffleDataBlockId;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A task computes and holds no more than it must. */
class PulledTaskTest {
  @BeforeAll
  static void tables() {
    table("sides", "SELECT id % 4 AS k, id FROM range(0, 200000, 1, 2)");
  }

  /** The join has ten billion rows. */
  @ParameterizedTest
  @CsvSource({"auto,MERGE", "never,MERGE", "auto,BROADCAST", "never,BROADCAST"})
  void aReaderThatStopsEarlyStopsAManyToManyJoin(String fuse, String hint) {
    String join =
        "SELECT /*+ " + hint + "(b) */ a.id, b.id AS other FROM sides a JOIN sides b ON a.k = b.k";
    List<Function<Dataset<Row>, List<Row>>> readers =
        List.of(
            rows -> rows.takeAsList(5),
            rows -> rows.javaRDD().take(5),
            rows -> rows.sample(0.5, 1).takeAsList(5));

    for (var reader : readers) {
      try {
        List<Row> first =
            LocalSpark.with(
                Map.of("spark.bellows.fuse", fuse),
                () -> {
                  Dataset<Row> rows = spark().sql(join);
                  var result = CompletableFuture.supplyAsync(() -> reader.apply(rows));
                  assertThat(result).succeedsWithin(Duration.ofMinutes(1));
                  return result.join();
                });
        assertThat(first)
            .hasSize(5)
            .doesNotHaveDuplicates()
            .allMatch(row -> row.getLong(0) % 4 == row.getLong(1) % 4);
      } finally {
        spark().sparkContext().cancelAllJobs();
      }
      QueryAssert.awaitNoNativeMemory();
    }
  }

  @ParameterizedTest
  @CsvSource({"1,true", "1000,false"})
  void aLargeLookUpStreamsIntoItsWrite(String scale, boolean isFused) throws Exception {
    table("names", "SELECT id AS k, 'name ' || id AS name FROM range(0, 3, 1, 1)");
    String query =
        "SELECT /*+ BROADCAST(names) */ id % 5 AS n, name FROM sides LEFT JOIN names USING (k)";

    // Spark takes the files for so many times as large.
    Written written =
        Written.write(
            Map.of("spark.sql.sources.fileCompressionFactor", scale),
            () -> spark().sql(query).write());

    written.assertTookNativeBatches();
    assertThat(
            PlanReport.allNodes(written.plan()).stream()
                .anyMatch(BellowsFusedExec.class::isInstance))
        .isEqualTo(isFused);
  }

  /** The thread that feeds the pipe goes on reading after its task has ended. */
  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void aReaderOnAnotherThreadMayOutliveItsTask() {
    table("texts", "SELECT id, repeat(md5(string(id)), 8) AS s FROM range(0, 100000, 1, 4)");
    LocalSpark.with(
        STAGED,
        () -> {
          Dataset<Row> rows =
              spark().sql("SELECT id, s FROM texts WHERE id % 7 > 0 SORT BY id DESC");
          JavaRDD<String> piped =
              rows.javaRDD().coalesce(1).map(row -> "" + row.getString(1).length()).pipe("cat");
          for (int round = 0; round < 8; round++) {
            assertThat(piped.take(1)).containsExactly("256");
          }
          assertThat(piped.count()).isEqualTo(85_714);
          return rows;
        });
    QueryAssert.awaitNoNativeMemory();
  }

  /** Hadoop counts bytes by the thread, and the engine's thread reads most of each file. */
  @Tag("long")
  @Test
  void aStreamedScanCountsOnlyItsOwnBytes() {
    String folder = LocalSpark.newFolder().resolve("csv").toString();
    spark()
        .sql("SELECT id AS h, repeat('x', 240) AS s FROM range(0, 1200000, 1, 4)")
        .write()
        .partitionBy("s")
        .csv(folder);
    long stored = FileUtils.sizeOfDirectory(new File(folder));
    LongAdder read = new LongAdder();
    SparkListener counter =
        new SparkListener() {
          @Override
          public void onTaskEnd(SparkListenerTaskEnd end) {
            read.add(end.taskMetrics().inputMetrics().bytesRead());
          }
        };
    Dataset<Row> rows = spark().read().schema("h long, s string").csv(folder);
    Dataset<Row> totals = rows.groupBy("s").max("h");
    spark().sparkContext().addSparkListener(counter);
    try {
      LocalSpark.with(Map.of("spark.sql.files.minPartitionNum", "4"), totals::collectAsList);
      assertThatNoException().isThrownBy(spark().sparkContext().listenerBus()::waitUntilEmpty);
    } finally {
      spark().sparkContext().removeSparkListener(counter);
    }

    assertThat(totals.queryExecution().executedPlan().toString()).contains("BellowsResume");
    assertThat(read.sum()).isCloseTo(stored, withinPercentage(5));
  }

  /** Its one partition is several times what a task holds before the engine starts. */
  @Tag("long")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT max(text), sum(d * d), count(*) FROM (SELECT /*+ REPARTITION(1) */ * FROM wide)",
        "SELECT /*+ SHUFFLE_HASH(b) */ max(text), sum(b.k) FROM wide a JOIN sides b ON a.id % 200000 = b.id",
        "SELECT /*+ MERGE(b) */ max(text), count(*) FROM wide a JOIN sides b ON a.id = b.id * 7 WHERE b.k = 1",
        "SELECT count(*), max(n) FROM (SELECT id, max(text) AS n FROM (SELECT /*+ REPARTITION(1, d) */ * FROM wide) GROUP BY id)"
      })
  void aLargeShuffleInputStreamsAndCanBeReadAgain(String query) {
    wideTable();

    assertThatQuery(query).with("spark.sql.shuffle.partitions", 1).onlyIn(STAGED).isNative();
  }

  @Tag("long")
  @Test
  void aFetchFailureOfAStreamedInputIsLeftToSpark() {
    wideTable();
    LocalSpark.with(
        Map.of("spark.bellows.fuse", "never", "spark.sql.adaptive.enabled", "false"),
        () -> {
          Dataset<Row> total =
              spark()
                  .sql(
                      "SELECT count(text), sum(id) FROM (SELECT /*+ REPARTITION(1) */ * FROM wide)");
          JavaRDD<Row> rows = total.javaRDD();
          List<Row> expected = List.of(RowFactory.create(800_000L, 799_999L * 400_000));
          assertThat(rows.collect()).isEqualTo(expected);

          // The task reaches the second mapper's file only after the engine has started.
          DiskBlockManager disk = SparkEnv.get().blockManager().diskBlockManager();
          ShuffleDataBlockId last =
              Scala.list(disk.getAllBlocks()).stream()
                  .filter(ShuffleDataBlockId.class::isInstance)
                  .map(ShuffleDataBlockId.class::cast)
                  .max(Comparator.comparingLong(ShuffleDataBlockId::mapId))
                  .orElseThrow();
          assertThat(disk.getFile(last).delete()).isTrue();

          assertThat(rows.collect()).isEqualTo(expected);
          return total;
        });
    QueryAssert.awaitNoNativeMemory();
  }

  private static void wideTable() {
    // The last product needs wide decimals, and so a second run.
    table(
        "wide",
        """
        SELECT id, repeat(string(id), 20) AS text,
          CAST(IF(id = 799999, 9999999999999.99, id % 100) AS DECIMAL(15,2)) AS d
        FROM range(0, 800000, 1, 2)""");
  }
}
