package dev.bellows.text;

import static dev.bellows.LocalSpark.spark;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.STAGED_WITHOUT_AQE;
import static dev.bellows.QueryAssert.assertThatQuery;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.LocalSpark;
import dev.bellows.QueryAssert;
import dev.bellows.QueryAssert.Outcome;
import dev.bellows.offload.PlanReport;
import dev.bellows.replay.ForcedReplay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskContextImpl;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.CommandResultExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Scans of CSV and JSON within queries. */
class TextScanTest {
  private static final String SCHEMA = "id BIGINT, kind STRING, amount STRING, at TIMESTAMP";
  private static final String ROWS =
      "SELECT id, if(id % 3 = 0, 'number', 'wörd') AS kind, if(id % 3 = 0, string(id), 'a \"b\", c') AS amount,"
          + " timestamp_seconds(id * 9973) AS at, int(id % 2) AS part FROM range(0, 9000, 1, 1)";
  private static final Path FOLDER = LocalSpark.newFolder();

  @BeforeAll
  static void tables() throws IOException {
    for (String format : List.of("csv", "json")) {
      Path table = FOLDER.resolve(format);
      spark()
          .sql(ROWS)
          .write()
          .partitionBy("part")
          .option("header", true)
          .format(format)
          .save(table.toString());
      Files.writeString(
          table.resolve("part=1/dirty." + format),
          format.equals("csv")
              ? "\ufeffid,kind,amount,at\r\n-1,odd,1,\r\n\r\nx,odd,2,\r\n-3,\"odd\"d,3\r\n-4,odd,4,never\r\n-5,odd,5,"
              : "\ufeff{\"id\":-1}\r\n\r\n{\"id\":\"x\"}\r\n[{\"id\":-3},{}]\r\n{'id':-4}\r\n{\"id\":-5,");
      reader(format, SCHEMA).load(table.toString()).createOrReplaceTempView(format + "_lines");
    }
  }

  private static DataFrameReader reader(String format, String schema) {
    return spark().read().format(format).schema(schema).option("header", true);
  }

  private static QueryAssert assertThatScan(Supplier<Dataset<Row>> query) {
    return assertThatQuery(query).onlyIn(STAGED);
  }

  private static void isInBatches(Outcome outcome) {
    assertThat(scans(outcome.plan())).isNotEmpty().allMatch(TextScans::isInBatches);
  }

  private static List<SparkPlan> scans(SparkPlan plan) {
    return PlanReport.allNodes(plan).stream().filter(TextScans::isText).toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json"})
  void givesSparksRowsOfEachSplitAndFile(String format) {
    assertThatScan(
            () ->
                reader(format, SCHEMA + ", _corrupt_record STRING")
                    .load(FOLDER.resolve(format).toString())
                    .selectExpr(
                        "*",
                        "input_file_name()",
                        "input_file_block_start()",
                        "_metadata.file_size"))
        .with("spark.sql.files.maxPartitionBytes", 70_001)
        .inOrder()
        .succeeds(
            outcome -> {
              isInBatches(outcome);
              assertThat(scans(outcome.plan()).get(0).longMetric("numOutputRows").value())
                  .isEqualTo(outcome.rows().size());
            });
  }

  @Test
  void feedsFragmentsShufflesAndBroadcasts() {
    String query =
        "SELECT c.kind, j.part, count(*), max(j.at) FROM csv_lines c JOIN json_lines j USING (id) WHERE c.id < 7000 GROUP BY ALL";
    assertThatQuery(query).onlyIn(STAGED, STAGED_WITHOUT_AQE).isNative();
    assertThatQuery(query)
        .with("spark.sql.autoBroadcastJoinThreshold", -1)
        .onlyIn(STAGED)
        .isNative();
    assertThatQuery("SELECT count(*) FROM csv_lines UNION ALL SELECT count(*) FROM json_lines")
        .isNative();
    assertThatScan(() -> spark().table("csv_lines").repartition(3)).isNative();
    ForcedReplay.during(
        task -> true,
        () -> {
          assertThatQuery(query).onlyIn(STAGED).isReplayed();
          return null;
        });
  }

  @Test
  void runsKernelsOnItsBatches() {
    assertThatScan(
            () ->
                spark()
                    .table("csv_lines")
                    .selectExpr("id", "md5(amount)")
                    .repartition(2, functions.col("id")))
        .succeeds(
            outcome -> {
              assertThat(outcome.report().isFullyNative()).isTrue();
              assertThat(outcome.report().callsSpark()).isFalse();
            });
  }

  @Test
  void doesNotCallAFunctionWithAKernelUnsupported() {
    assertThatScan(() -> spark().table("csv_lines").where("kind RLIKE '^[m-o]'"))
        .staysOnSpark("Filter: copying its input to the engine would cost more");
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json"})
  void saysWhyTheNameOfItsFileStaysOnSpark(String format) {
    assertThatQuery("SELECT id, input_file_name() FROM %s_lines".formatted(format))
        .onlyIn(STAGED)
        .succeeds(
            outcome -> {
              isInBatches(outcome);
              assertThat(outcome.report().fallbacks())
                  .contains("Project: it asks Spark's scan for the name of the input file")
                  .noneMatch(reason -> reason.contains("does not support"));
            });
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json"})
  void callsACopyToParquetNative(String format) {
    String create = "CREATE TABLE text_copy (%s, part INT) USING parquet LOCATION '%s'";
    spark().sql(create.formatted(SCHEMA, LocalSpark.newFolder()));
    try {
      Dataset<Row> copy = spark().sql("INSERT INTO text_copy TABLE %s_lines".formatted(format));
      SparkPlan plan =
          ((CommandResultExec) copy.queryExecution().executedPlan()).commandPhysicalPlan();
      assertThat(PlanReport.of(plan)).matches(PlanReport::isFullyNative);
      assertThat(spark().table("text_copy").where("id >= 0").count()).isEqualTo(9000);
    } finally {
      spark().sql("DROP TABLE text_copy");
    }
  }

  @Test
  void feedsTheCacheAndWrites() {
    List<Row> expected =
        LocalSpark.with(LocalSpark.PLAIN, () -> spark().table("json_lines").collectAsList());
    String copy = LocalSpark.newFolder().resolve("copy").toString();
    spark().table("json_lines").write().parquet(copy);
    assertThat(sorted(spark().read().parquet(copy).collectAsList())).isEqualTo(sorted(expected));
    Dataset<Row> cached = spark().table("json_lines").cache();
    try {
      assertThat(cached.collectAsList()).isEqualTo(expected);
      assertThat(cached.queryExecution().executedPlan().toString())
          .contains("BellowsResume")
          .doesNotContain("ToColumnar");
    } finally {
      cached.unpersist(true);
    }
  }

  private static List<String> sorted(List<Row> rows) {
    return rows.stream().map(Row::toString).sorted().toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json"})
  void neverShowsAFilterTheRowsThatSparksParserDrops(String format) {
    assertThatQuery(
            "SELECT id FROM %s_lines WHERE int(amount) > 5 AND kind = 'number' AND id > (SELECT 7 FROM range(1))"
                .formatted(format))
        .onlyIn(STAGED)
        .succeeds(TextScanTest::isInBatches);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"csv | 1582-10-10,n/a", "json | {\"day\": \"1582-10-10\"}"})
  void keepsTheRowsThatSparksParserDoesNotTest(String format, String line) throws IOException {
    Path file = Files.writeString(LocalSpark.newFolder().resolve("old"), (line + "\n").repeat(4));
    // Spark pushes this date down as the 15th.
    assertThatScan(
            () ->
                reader(format, "day DATE, id INT")
                    .option("header", false)
                    .load(file.toString())
                    .where("day = DATE '1582-10-10' OR id = 5")
                    .select("id"))
        .succeeds(
            outcome -> {
              isInBatches(outcome);
              assertThat(outcome.rows()).hasSize(4);
            });
  }

  @Test
  void prunesPartitionsByAJoin() {
    assertThatQuery(
            "SELECT count(*), sum(c.id) FROM csv_lines c JOIN (SELECT int(id) AS part FROM json_lines WHERE amount = '0') USING (part)")
        .onlyIn(STAGED, STAGED_WITHOUT_AQE)
        .succeeds(
            outcome -> {
              isInBatches(outcome);
              assertThat(scans(outcome.plan()))
                  .anyMatch(scan -> scan.longMetric("numOutputRows").value() == 4500);
            });
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json"})
  void failsFastOnlyAtTheBadLine(String format) {
    Supplier<Dataset<Row>> dirty =
        () ->
            reader(format, SCHEMA)
                .option("mode", "FAILFAST")
                .load(FOLDER.resolve(format + "/part=1/dirty." + format).toString());
    assertThatScan(() -> dirty.get().groupBy("id").count())
        .agrees(outcome -> assertThat(outcome.error()).isNotEmpty());
    assertThatScan(() -> dirty.get().limit(1)).succeeds(TextScanTest::isInBatches);
  }

  @Test
  void readsCompressedAndCorruptFiles() throws IOException {
    Path folder = LocalSpark.newFolder();
    for (String codec : List.of("gzip", "bzip2")) {
      spark()
          .sql(ROWS)
          .drop("part")
          .write()
          .mode("append")
          .option("compression", codec)
          .csv(folder.toString());
    }
    try (Stream<Path> files = Files.list(folder)) {
      byte[] whole =
          Files.readAllBytes(
              files.filter(file -> file.toString().endsWith(".gz")).findAny().orElseThrow());
      Files.write(folder.resolve("cut.csv.gz"), Arrays.copyOf(whole, whole.length / 2));
    }
    Supplier<Dataset<Row>> totals =
        () -> reader("csv", SCHEMA).load(folder.toString()).selectExpr("count(at)", "sum(id)");
    assertThatScan(totals)
        .with("spark.sql.files.ignoreCorruptFiles", true)
        .with("spark.sql.files.maxPartitionBytes", 20_000)
        .isNative();
    assertThatScan(totals).failsToReadAFile();
  }

  /** Kills the first task that opens a file. */
  public static final class KillingFileSystem extends LocalFileSystem {
    private static final AtomicBoolean HAS_KILLED = new AtomicBoolean();

    @Override
    public FSDataInputStream open(org.apache.hadoop.fs.Path file, int bufferSize)
        throws IOException {
      if (TaskContext.get() instanceof TaskContextImpl task && !HAS_KILLED.getAndSet(true)) {
        task.markInterrupted("by the test");
      }
      return super.open(file, bufferSize);
    }
  }

  @Test
  void doesNotTakeAKillForACorruptFile() throws IOException {
    Path file =
        Files.writeString(
            LocalSpark.newFolder().resolve("late.csv"), "malformed\n".repeat(9000) + "1\n2\n");
    Dataset<Row> cached =
        reader("csv", "id INT")
            .option("mode", "DROPMALFORMED")
            .option("ignoreCorruptFiles", true)
            .option("fs.file.impl", KillingFileSystem.class.getName())
            .option("fs.file.impl.disable.cache", true)
            .load(file.toString())
            .cache();
    try {
      // The second attempt would find what the first had cached.
      assertThat(cached.collectAsList()).extracting(row -> row.getInt(0)).containsExactly(1, 2);
      assertThat(KillingFileSystem.HAS_KILLED).isTrue();
    } finally {
      cached.unpersist(true);
    }
  }

  @Test
  void readsFromAFileSystemThatItsOptionsSetUp() {
    Map<String, String> mount =
        Map.of(
            "fs.viewfs.mounttable.far.link./table",
            FOLDER.resolve("csv").toUri().toString(),
            "fs.viewfs.impl.disable.cache",
            "true");
    assertThatScan(
            () ->
                reader("csv", SCHEMA)
                    .options(mount)
                    .load("viewfs://far/table")
                    .groupBy("kind")
                    .count())
        .with("spark.sql.files.maxPartitionBytes", 70_001)
        .isNative();
  }

  @Test
  void treatsAMissingFileAsSparkDoes() throws IOException {
    Path folder = LocalSpark.newFolder();
    Files.writeString(folder.resolve("kept.json"), "{\"id\": 1}");
    Path gone = Files.writeString(folder.resolve("gone.json"), "{\"id\": 2}");
    Dataset<Row> listed = reader("json", SCHEMA).load(folder.toString());
    Files.delete(gone);
    assertThatScan(() -> listed.select("id"))
        .agrees(outcome -> assertThat(outcome.error()).isNotEmpty());
    assertThatScan(() -> listed.selectExpr("sum(id)"))
        .with("spark.sql.files.ignoreMissingFiles", true)
        .isNative();
  }

  @Test
  void readsMoreColumnsThanSparkGeneratesCodeFor() throws IOException {
    String line =
        IntStream.range(0, 150).mapToObj(String::valueOf).collect(Collectors.joining(","));
    Path file =
        Files.write(
            LocalSpark.newFolder().resolve("wide.csv"), (line + "\n").repeat(5).getBytes(UTF_8));
    assertThatScan(() -> spark().read().option("inferSchema", true).csv(file.toString()))
        .succeeds(TextScanTest::isInBatches);
  }

  @Test
  void leavesLargeStructsToSparkIfTheyAreRead() {
    String fields =
        IntStream.range(0, 129).mapToObj(i -> "f" + i + ": INT").collect(Collectors.joining(","));
    Supplier<Dataset<Row>> events =
        () ->
            reader("json", "id BIGINT, payload STRUCT<" + fields + ">")
                .load(FOLDER.resolve("json").toString());
    assertThatScan(() -> events.get().selectExpr("sum(id)")).isNative();
    assertThatScan(() -> events.get().selectExpr("count(payload.f7)"))
        .staysOnSpark("over 128 nested fields");
  }

  @ParameterizedTest
  @CsvSource({
    "json, multiLine, true, the option multiLine",
    "csv, sep, ||, the option sep",
    "csv, inputBufferSize, 128, the option inputBufferSize",
    "csv, timestampFormat, G yyyy, the pattern G yyyy",
    "json, locale, de-DE, the locale de_DE",
    "json, encoding, ISO-8859-1, the option encoding"
  })
  void namesTheOptionThatLeavesAScanToSpark(
      String format, String key, String value, String reason) {
    Dataset<Row> scan =
        reader(format, SCHEMA)
            .options(Map.of(key, value, "lineSep", "\n"))
            .load(FOLDER.resolve(format).toString());
    assertThat(PlanReport.of(scan.queryExecution().executedPlan()).fallbacks())
        .singleElement()
        .asString()
        .contains(reason);
  }
}
