package dev.bellows;

import static dev.bellows.LocalSpark.conf;
import static dev.bellows.LocalSpark.inApplication;
import static dev.bellows.LocalSpark.newFolder;
import static dev.bellows.LocalSpark.spark;
import static dev.bellows.LocalSpark.table;
import static dev.bellows.QueryAssert.FUSED;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.assertThatQuery;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bellows.columnar.Batch;
import dev.bellows.columnar.Block;
import dev.bellows.columnar.Types;
import dev.bellows.exchange.BlockRdds;
import dev.bellows.exchange.NativeExec;
import dev.bellows.interop.Scala;
import dev.bellows.offload.PlanReport;
import dev.bellows.task.FragmentMetrics;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.SparkEnv;
import org.apache.spark.memory.MemoryManager;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.catalyst.expressions.Descending$;
import org.apache.spark.sql.catalyst.expressions.NullsLast$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryTest {
  private static final long MIB = 1 << 20;
  private static final AtomicLong RESERVED = new AtomicLong();
  private static final List<String> SPILLED = new CopyOnWriteArrayList<>();

  private static volatile CompletableFuture<Void> reached;
  private static volatile CompletableFuture<Void> released;

  @Test
  @Tag("long")
  void aggregatesManyMoreValuesThanFit() {
    inApplication(
        conf().set("spark.bellows.memory", "128m"),
        () -> {
          table("t", "SELECT * FROM range(0, 30000, 1, 1)");
          table("u", "SELECT id step FROM range(0, 1000, 1, 1)");
          assertThatQuery(
                  "SELECT approx_count_distinct(id * 1000 + step), median(step), mode(step % 999) FROM t, u")
              .isNative();
        });
  }

  @Test
  void reservesEachRunsMemoryWithSpark() {
    inApplication(
        conf().set("spark.bellows.memory", "300m"),
        () -> {
          table("t", "SELECT * FROM range(0, 10, 1, 1)");
          UDF1<Long, Long> look =
              id -> {
                RESERVED.set(SparkEnv.get().memoryManager().offHeapExecutionMemoryUsed());
                return id;
              };
          spark().udf().register("look", look, DataTypes.LongType);

          assertThatQuery("SELECT sum(look(id)) FROM t").onlyIn(STAGED).isNative();
          assertThat(RESERVED).hasValue(150 * MIB);
          assertThatQuery("SELECT sum(look(id)) FROM t").onlyIn(FUSED).isNative();
          assertThat(RESERVED).hasValue(300 * MIB);
        });
  }

  @Test
  void aSmallQueryDoesNotWaitForALongOne() {
    inApplication(
        conf().set("spark.bellows.memory", "512m"),
        () -> {
          table("t", "SELECT id, id % 3 AS k FROM range(0, 10, 1, 1)");
          var slow = stalled("SELECT sum(stall(id)) FROM t");
          Dataset<Row> small = spark().sql("SELECT k, count(*) FROM t GROUP BY k");
          try {
            assertThat(inBackground(small))
                .succeedsWithin(Duration.ofMinutes(1))
                .asInstanceOf(InstanceOfAssertFactories.LIST)
                .hasSize(3);
          } finally {
            released.complete(null);
          }
          assertThat(PlanReport.of(small.queryExecution().executedPlan()).isFullyNative()).isTrue();
          assertThat(slow.join().get(0).getLong(0)).isEqualTo(45);
        });
  }

  @Test
  void aFusedRunGivesBackWhatItDoesNotUseAndTakesItAgain() {
    inApplication(
        conf().set("spark.bellows.memory", "400m"),
        () -> {
          table("t", "SELECT id, id % 100000 AS k FROM range(0, 2000000, 1, 1)");
          MemoryManager pool = SparkEnv.get().memoryManager();
          var slow = stalled("SELECT sum(stall(id)) FROM t WHERE id < 10");
          try {
            assertThat(pool.offHeapExecutionMemoryUsed()).isEqualTo(400 * MIB);
            Dataset<Row> large = spark().sql("SELECT k, count(*) FROM t GROUP BY k");
            assertThat(inBackground(large))
                .succeedsWithin(Duration.ofMinutes(1))
                .asInstanceOf(InstanceOfAssertFactories.LIST)
                .hasSize(100_000);
            assertThat(PlanReport.of(large.queryExecution().executedPlan()).isFullyNative())
                .isTrue();
            await().until(() -> pool.offHeapExecutionMemoryUsed() == 400 * MIB);
          } finally {
            released.complete(null);
          }
          assertThat(slow.join().get(0).getLong(0)).isEqualTo(45);
        });
  }

  @Test
  void aStreamingRunGivesItsMemoryToASortAboveIt() {
    inApplication(
        conf()
            .setMaster("local[1]")
            .set("spark.memory.offHeap.enabled", "true")
            .set("spark.memory.offHeap.size", "100m"),
        () -> {
          table("t", "SELECT id, id % 1000 AS k FROM range(0, 200000, 1, 1)");

          SparkPlan fragment = fragmentOf("SELECT id + 1 AS n FROM t WHERE k > 0");
          SortOrder down =
              new SortOrder(
                  fragment.output().head(),
                  Descending$.MODULE$,
                  NullsLast$.MODULE$,
                  Scala.seq(List.of()));
          SparkPlan sparksSort =
              new SortExec(Scala.seq(List.of(down)), false, new ColumnarToRowExec(fragment), 0);

          assertThat(sparksSort.execute().toJavaRDD().map(row -> row.getLong(0)).collect())
              .isEqualTo(
                  LongStream.range(0, 200_000)
                      .map(id -> 200_000 - id)
                      .filter(n -> n % 1000 != 1)
                      .boxed()
                      .toList());
          assertThat(FragmentMetrics.of(fragment).replays().value()).isZero();
          QueryAssert.awaitNoNativeMemory();
        });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          sha1(string(id))                                    | repeat(v, 500)
          sha1(string(id))                                    | rpad(v, 20000, 'x')
          sha1(string(id))                                    | repeat(v, int(id % 2) + 200)
          repeat(sha1(string(id % 3)), 500)                   | v
          binary(repeat(sha1(string(id)), 500))               | v
          array_repeat(id, 1000)                              | v
          repeat(sha1(string(id)), IF(id % 50 = 0, 25000, 1)) | v""")
  void aReaderGetsBatchesThatAreBoundedInBytes(String stored, String value) {
    Path folder = newFolder().resolve("table");
    spark()
        .sql("SELECT id, " + stored + " AS v FROM range(0, 5000, 1, 1)")
        .write()
        .parquet(folder.toString());
    LocalSpark.view("stored", folder);
    SparkPlan fragment = fragmentOf("SELECT " + value + " FROM stored WHERE id > 0");
    List<DataType> types = Types.sparkTypes(fragment);

    assertThat(
            fragment
                .executeColumnar()
                .toJavaRDD()
                .map(batch -> Batch.of(batch, types).bytes())
                .collect())
        .hasSizeGreaterThan(2)
        .allMatch(bytes -> bytes < 18 * MIB);
    assertThat(FragmentMetrics.of(fragment).replays().value()).isZero();
  }

  @Test
  void longValuesComeInBatchesOfFewRows() {
    table(
        "documents", "SELECT id, repeat(sha1(string(id)), 500) AS text FROM range(0, 3000, 1, 1)");
    for (String query :
        List.of(
            "SELECT * FROM documents WHERE id % 10 <> 0",
            "SELECT * FROM documents DISTRIBUTE BY 1 SORT BY id")) {
      SparkPlan fragment = fragmentOf(query);
      assertThat(BlockRdds.of(fragment).toJavaRDD().map(Block::rowFormatBytes).collect())
          .hasSizeGreaterThan(2)
          .allMatch(bytes -> bytes < 18 * MIB);
      assertThat(FragmentMetrics.of(fragment).replays().value()).isZero();
    }
  }

  @Test
  void sharesOffHeapMemoryWithSparksOperatorsAndOtherSessions() {
    inApplication(
        conf().set("spark.memory.offHeap.enabled", "true").set("spark.memory.offHeap.size", "200m"),
        () -> {
          Path folder = table("t", "SELECT id, id % 1000 AS k FROM range(0, 200000, 1, 2)");
          // The sort by a struct stays on Spark, in the task of a fragment.
          String query =
              """
              SELECT sum(n) FROM (SELECT row_number() OVER (PARTITION BY k ORDER BY struct(id)) AS n
                FROM (SELECT k, id FROM parquet.`%s` GROUP BY k, id))"""
                  .formatted(folder);
          assertThatQuery(query).isPartlyNative("comparing values of struct");
          var application = spark();
          assertThat(
                  IntStream.range(0, 4)
                      .mapToObj(
                          number ->
                              CompletableFuture.supplyAsync(
                                  () -> {
                                    var session = application.newSession();
                                    session
                                        .conf()
                                        .set(
                                            "spark.bellows.fuse",
                                            number % 2 == 0 ? "auto" : "never");
                                    return session.sql(query).first().getLong(0);
                                  },
                                  work -> new Thread(work).start()))
                      .toList())
              .allSatisfy(sum -> assertThat(sum.join()).isEqualTo(1000L * 200 * 201 / 2));
          QueryAssert.awaitNoNativeMemory();
        });
  }

  @Test
  void writesNothingPlainUnderEncryption() {
    Path local = newFolder();
    inApplication(
        conf()
            .set("spark.io.encryption.enabled", "true")
            .set("spark.local.dir", local.toString())
            .set("spark.shuffle.compress", "false")
            // Such a scan cannot be replayed part-way, so its task buffers.
            .set("spark.sql.files.ignoreCorruptFiles", "true")
            .set("spark.memory.fraction", "0.003"),
        () -> {
          table("t", "SELECT id, 'card ' || sha1(string(id)) AS text FROM range(0, 300000, 1, 1)");
          String folder = local.toString();
          // Spark's code calls this while the task's buffer still holds the engine's rows.
          UDF1<Long, Long> look =
              id -> {
                if (id == 5) {
                  SPILLED.addAll(contents(Path.of(folder)));
                }
                return id;
              };
          spark().udf().register("look", udf(look, DataTypes.LongType).asNondeterministic());

          assertThatQuery(
                  "SELECT max(n), max(text) FROM (SELECT look(id) AS n, text FROM t WHERE text LIKE 'card %')")
              .onlyIn(STAGED)
              .isPartlyNative("look");
          assertThat(SPILLED.stream().mapToLong(String::length).sum()).isGreaterThan(10 * MIB);
          assertThat(SPILLED.stream().filter(bytes -> bytes.contains("card ")).count()).isZero();
        });
  }

  @Test
  void replaysUnderEncryptionWhatItWouldSpill() {
    for (boolean encrypted : List.of(false, true)) {
      inApplication(
          conf()
              .set("spark.io.encryption.enabled", "" + encrypted)
              .set("spark.bellows.memory", "128m"),
          () -> {
            table("t", "SELECT repeat(sha1(string(id)), 9) AS text FROM range(0, 300000, 1, 2)");
            assertThatQuery("SELECT count(DISTINCT text) FROM t")
                .onlyIn(FUSED)
                .succeeds(
                    outcome -> {
                      assertThat(outcome.report().replays() > 0).isEqualTo(encrypted);
                      if (!encrypted) {
                        FragmentMetrics metrics =
                            FragmentMetrics.of(outcome.plan().collectLeaves().head());
                        assertThat(metrics.peakMemory().value()).isBetween(50 * MIB, 128 * MIB);
                        assertThat(metrics.spill().value()).isPositive();
                      }
                    });
          });
    }
  }

  private static SparkPlan fragmentOf(String query) {
    SparkPlan plan =
        LocalSpark.with(
            Map.of(
                "spark.bellows.fuse", "never",
                "spark.bellows.fallback", "operator",
                "spark.sql.adaptive.enabled", "false"),
            () -> spark().sql(query).queryExecution().executedPlan());
    assertThat(PlanReport.of(plan).isFullyNative()).isTrue();
    return PlanReport.allNodes(plan).stream()
        .filter(NativeExec.class::isInstance)
        .findFirst()
        .orElseThrow();
  }

  /** Returns once the query waits in {@code stall} for its release. */
  private static CompletableFuture<List<Row>> stalled(String query) {
    reached = new CompletableFuture<>();
    released = new CompletableFuture<>();
    UDF1<Long, Long> stall =
        id -> {
          reached.complete(null);
          released.join();
          return id;
        };
    spark().udf().register("stall", stall, DataTypes.LongType);
    CompletableFuture<List<Row>> result = inBackground(spark().sql(query));
    reached.join();
    return result;
  }

  private static CompletableFuture<List<Row>> inBackground(Dataset<Row> query) {
    return CompletableFuture.supplyAsync(query::collectAsList, work -> new Thread(work).start());
  }

  private static List<String> contents(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(Files::isRegularFile).map(MemoryTest::content).toList();
    }
  }

  private static String content(Path file) {
    try {
      return Files.readString(file, ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
