package dev.bellows;

import static dev.bellows.LocalSpark.newFolder;
import static dev.bellows.LocalSpark.spark;
import static dev.bellows.LocalSpark.table;
import static dev.bellows.LocalSpark.view;
import static dev.bellows.ParquetFiles.onlyFile;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.task.FragmentMetrics;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScanTest {
  private static Path withRowGroups() {
    Path folder = newFolder().resolve("groups");
    spark()
        .sql("SELECT id, hash(id) AS h, string(id) AS s FROM range(0, 20000, 1, 1)")
        .write()
        .option("parquet.block.size", 30_000)
        .parquet(folder.toString());
    view("groups", folder);
    return folder;
  }

  @Test
  void readsEachRowGroupInExactlyOneSplit() {
    withRowGroups();
    assertThatQuery("SELECT id, s, spark_partition_id() FROM groups")
        .with("spark.sql.files.maxPartitionBytes", 17_000)
        .onlyIn(STAGED)
        .inOrder()
        .isPartlyNative("the function spark_partition_id");
  }

  @Test
  void takesTheFirstRowsOfASplit() {
    withRowGroups();
    for (String clause : List.of("LIMIT 5", "WHERE id > 9 LIMIT 5", "ORDER BY id DESC LIMIT 5")) {
      assertThatQuery("SELECT * FROM groups " + clause)
          .with("spark.sql.files.maxPartitionBytes", 17_000)
          .onlyIn(STAGED)
          .inOrder()
          .isNative();
    }
  }

  @Test
  void skipsColumnsAndRowGroupsThatItDoesNotNeed() throws IOException {
    Path file = onlyFile(withRowGroups());
    List<BlockMetaData> groups = ParquetFiles.rowGroups(file);
    assertThat(groups).hasSizeGreaterThan(3);
    // Reading any of the wiped chunks would fail.
    try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
      for (BlockMetaData group : groups) {
        for (ColumnChunkMetaData chunk : group.getColumns()) {
          if (group != groups.get(0) || chunk.getPath().toDotString().equals("s")) {
            bytes.seek(chunk.getStartingPos());
            bytes.write(new byte[(int) chunk.getTotalSize()]);
          }
        }
      }
    }
    Files.delete(ParquetFiles.crcOf(file));
    assertThatQuery("SELECT sum(h) FROM groups WHERE id < 100").isNative();
    assertThatQuery("SELECT sum(h) FROM groups WHERE id < 100")
        .onlyIn(QueryAssert.FUSED)
        .succeeds(
            outcome ->
                assertThat(
                        FragmentMetrics.of(outcome.plan().collectLeaves().head())
                            .skippedBytes()
                            .value())
                    .isBetween(file.toFile().length() / 2, file.toFile().length() - 1));
    assertThatQuery("SELECT max(s) FROM groups").failsToReadAFile();
  }

  @Test
  void skipsRowGroupsByTheBoundsOfATimestamp() throws IOException {
    Path folder = newFolder().resolve("instants");
    LocalSpark.with(
        Map.of("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS"),
        () -> {
          spark()
              .sql("SELECT timestamp_seconds(id) AS at, hash(id) AS h FROM range(0, 100000, 1, 1)")
              .write()
              .option("parquet.block.size", 30_000)
              .parquet(folder.toString());
          return folder;
        });
    view("instants", folder);
    long bytes = Files.size(onlyFile(folder));
    assertThatQuery("SELECT sum(h) FROM instants WHERE at < timestamp_seconds(100)")
        .onlyIn(QueryAssert.FUSED)
        .succeeds(
            outcome -> {
              assertThat(outcome.report().replays()).isZero();
              var metrics = FragmentMetrics.of(outcome.plan().collectLeaves().head());
              assertThat(metrics.skippedBytes().value()).isGreaterThan(bytes * 3 / 4);
            });
  }

  @Test
  void givesPartitionValuesAndPrunesByThem() {
    Path folder = newFolder().resolve("parts");
    spark()
        .sql(
            """
            SELECT id, element_at(array('a b', 'k=v/w', 'q*[1]', "it's", NULL), int(id % 5) + 1) AS p,
              date_add(DATE'2024-01-01', int(id % 3)) AS day FROM range(0, 60, 1, 1)""")
        .write()
        .partitionBy("p", "day")
        .parquet(folder.toString());
    view("parts", folder);
    table("days", "SELECT date_add(DATE'2024-01-01', int(id)) AS day, id FROM range(3)");
    assertThatQuery("SELECT * FROM parts").isNative();
    assertThatQuery("SELECT * FROM parts ORDER BY id DESC LIMIT 7").inOrder().isNative();
    assertThatQuery("SELECT p, count(*) FROM parts WHERE day > '2024-01-01' GROUP BY p").isNative();
    assertThatQuery("SELECT sum(id) FROM parts WHERE day = (SELECT max(day) FROM days)").isNative();
    assertThatQuery(
            "SELECT p, sum(parts.id) FROM parts JOIN days USING (day) WHERE days.id = 1 GROUP BY p")
        .onlyIn(STAGED, QueryAssert.STAGED_WITHOUT_AQE)
        .succeeds(
            outcome -> {
              assertThat(outcome.explained()).contains("dynamicpruningexpression(day");
              assertThat(outcome.report().isFullyNative()).as(outcome.explained()).isTrue();
            });
    assertThatQuery(
            "SELECT /*+ MERGE(days) */ parts.id FROM parts JOIN days USING (day) WHERE days.id = 1")
        .with("spark.sql.optimizer.dynamicPartitionPruning.reuseBroadcastOnly", false)
        .succeeds(outcome -> assertThat(outcome.explained()).contains("dynamicpruning#"));
  }

  @Test
  void takesNamesAndPathsAsText() throws IOException {
    Path wanted =
        onlyFile(
            table("odd", "SELECT id AS `a\"); --`, 'x' AS `É'`, 5 AS p0 FROM range(0, 3, 1, 1)"));
    Path decoy =
        onlyFile(
            table(
                "odd",
                "SELECT id + 10 AS `a\"); --`, 'y' AS `É'`, 6 AS p0 FROM range(0, 1, 1, 1)"));
    Path folder = Files.createDirectory(newFolder().resolve("it's p0=9"));
    Files.move(wanted, folder.resolve("f[1].parquet"));
    Files.move(decoy, folder.resolve("f1.parquet"));
    view("odd", folder);
    assertThatQuery("SELECT `é'`, p0, sum(`A\"); --`) FROM odd GROUP BY 1, 2").isNative();
  }

  @Test
  void matchesColumnsByNameAcrossFiles() {
    Path folder = table("mixed", "SELECT id, 'one' AS name FROM range(3)");
    spark()
        .sql("SELECT 1.5D AS extra, 'two' AS NAME, id FROM range(2)")
        .write()
        .mode("append")
        .parquet(folder.toString());
    assertThatQuery(
            () ->
                spark()
                    .read()
                    .schema("name STRING, id BIGINT, extra DOUBLE, absent DATE")
                    .parquet(folder.toString())
                    .distinct())
        .isNative();
  }

  @Test
  void readsColumnsNamedLikeTheEnginesOwn() {
    table("clash", "SELECT id AS file_row_number, id * 2 AS file_index FROM range(0, 5, 1, 1)");
    assertThatQuery("SELECT * FROM clash").onlyIn(STAGED).isReplayed();
  }

  @ParameterizedTest
  @ValueSource(strings = {"INT96", "TIMESTAMP_MICROS", "TIMESTAMP_MILLIS"})
  void readsEachFormOfTimestamp(String form) {
    LocalSpark.with(
        Map.of("spark.sql.parquet.outputTimestampType", form),
        () ->
            table(
                "times",
                "SELECT timestamp_micros((id - 8) * 7000000000123456) AS t FROM range(40)"));
    assertThatQuery("SELECT t FROM times WHERE t <> TIMESTAMP'2000-01-01'")
        .onlyIn(STAGED)
        .isNative();
  }

  @Test
  void leavesOnlyAncientDatesOfTheLegacyCalendarToSpark() {
    LocalSpark.with(
        Map.of(
            "spark.sql.parquet.datetimeRebaseModeInWrite",
            "LEGACY",
            "spark.sql.parquet.outputTimestampType",
            "TIMESTAMP_MILLIS"),
        () ->
            table(
                "annals",
                "SELECT DATE'1582-10-04' AS d, TIMESTAMP'1850-01-01' AS t, DATE'1582-10-15' AS d2, TIMESTAMP'1901-01-01' AS t2 FROM range(2)"));
    assertThatQuery("SELECT max(d) FROM annals").onlyIn(STAGED).isReplayed();
    assertThatQuery("SELECT max(t) FROM annals").onlyIn(STAGED).isReplayed();
    assertThatQuery("SELECT max(d2), max(t2) FROM annals").onlyIn(STAGED).isNative();
  }

  @Test
  void widensStoredTypes() {
    Path narrow =
        table(
            "narrow",
            "SELECT tinyint(-id) AS y, int(id) AS i, int(id) AS j, float(id / 3) AS f, CAST(id / 3 AS DECIMAL(5,2)) AS m FROM range(5)");
    Function<String, Dataset<Row>> as =
        schema -> spark().read().schema(schema).parquet(narrow.toString());
    List<String> wider = List.of("i BIGINT", "j DOUBLE", "f DOUBLE", "m DECIMAL(22,4)");
    if (LocalSpark.isSpark3()) {
      wider.forEach(
          column -> assertThatQuery(() -> as.apply(column)).onlyIn(STAGED).failsToReadAFile());
    } else {
      assertThatQuery(() -> as.apply("y INT, " + String.join(", ", wider)).where("i > 1"))
          .onlyIn(STAGED)
          .isNative();
    }
    assertThatQuery(() -> as.apply("m DECIMAL(5,1)")).onlyIn(STAGED).failsToReadAFile();
  }

  @Test
  @Tag("from-4.0")
  void readsCollatedTextAndIntervals() {
    table(
        "carried",
        "SELECT element_at(array('É', 'é', 'e'), int(id % 3) + 1) COLLATE UTF8_LCASE AS s, make_ym_interval(0, int(id)) AS months, make_dt_interval(int(-id)) AS days FROM range(9)");
    assertThatQuery("SELECT max(months), min(days), count(s) FROM carried WHERE s = 'é'")
        .onlyIn(STAGED)
        .isNative();
    assertThatQuery("SELECT * FROM carried ORDER BY days").inOrder().isNative();
    assertThatQuery("SELECT count(*) FROM carried GROUP BY s")
        .onlyIn(STAGED)
        .staysOnSpark("comparing values of string collate");
  }

  @Test
  void readsUnsignedIntegers() throws IOException {
    Path folder = newFolder();
    MessageType schema =
        MessageTypeParser.parseMessageType(
            "message m { required int32 a (UINT_8); required int32 b (UINT_16); required int32 c (UINT_32); required int64 d (UINT_64); }");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(ParquetFiles.output(folder.resolve("f.parquet")))
            .withType(schema)
            .build()) {
      writer.write(
          new SimpleGroup(schema)
              .append("a", 255)
              .append("b", 65535)
              .append("c", -1)
              .append("d", -1L));
    }
    view("unsigned", folder);
    assertThatQuery("SELECT * FROM unsigned").onlyIn(STAGED).isNative();
  }

  @Test
  void readsTheFieldsOfStructs() {
    Path folder =
        table(
            "events",
            """
      SELECT id, IF(id % 5 = 0, NULL, named_struct('Kind', nullif(id % 3, 1), 'tags', array(id),
        'where', IF(id % 4 = 0, NULL, named_struct('city', 'c' || id % 2, 'since', DATE'2020-01-02')))) AS e
      FROM range(0, 60, 1, 2)""");
    assertThatQuery("SELECT e.where.city, sum(e.kind) FROM events WHERE e.kind >= 0 GROUP BY 1")
        .succeeds(
            outcome -> {
              assertThat(outcome.report().isFullyNative()).as(outcome.explained()).isTrue();
              assertThat(outcome.report().callbacks()).isEmpty();
            });
    assertThatQuery(
            "SELECT id, e.where, e.where IS NULL FROM events WHERE e IS NOT NULL ORDER BY id")
        .inOrder()
        .isNative();
    assertThatQuery(
            () ->
                spark()
                    .read()
                    .schema(
                        "e STRUCT<added: INT, kind: BIGINT, more: STRUCT<x: INT>>, gone STRUCT<x: INT>")
                    .parquet(folder.toString()))
        .onlyIn(STAGED)
        .isNative();
    assertThatQuery(() -> spark().read().schema("e STRUCT<added: INT>").parquet(folder.toString()))
        .onlyIn(STAGED)
        .isReplayed();
    assertThatQuery("SELECT e FROM events").onlyIn(STAGED).isNative();
  }

  @Test
  void treatsACorruptFileAsSparkDoes() throws IOException {
    Path folder = table("damaged", "SELECT id FROM range(5)");
    Files.writeString(folder.resolve("part-9.parquet"), "not Parquet at all");
    spark()
        .read()
        .schema("id BIGINT")
        .parquet(folder.toString())
        .createOrReplaceTempView("damaged");
    assertThatQuery("SELECT sum(id) FROM damaged").failsToReadAFile();
    assertThatQuery("SELECT sum(id) FROM damaged")
        .with("spark.sql.files.ignoreCorruptFiles", true)
        .isReplayed();
  }

  @Test
  void treatsAMissingOrEmptyFileAsSparkDoes() throws IOException {
    Path folder = table("thinned", "SELECT id FROM range(0, 6, 1, 2)");
    Files.createFile(folder.resolve("part-9.parquet"));
    view("thinned", folder);
    assertThatQuery("SELECT sum(id) FROM thinned").onlyIn(STAGED, QueryAssert.FUSED).isNative();
    try (Stream<Path> files = Files.list(folder)) {
      Files.delete(
          files
              .filter(file -> file.getFileName().toString().startsWith("part-00000"))
              .findFirst()
              .orElseThrow());
    }
    assertThatQuery("SELECT sum(id) FROM thinned")
        .onlyIn(STAGED, QueryAssert.FUSED)
        .failsToReadAFile();
    assertThatQuery("SELECT sum(id) FROM thinned")
        .with("spark.sql.files.ignoreMissingFiles", true)
        .onlyIn(STAGED, QueryAssert.FUSED)
        .isReplayed();
  }

  @Test
  void leavesDefaultsToSparksReader() {
    spark().sql("CREATE TABLE grown USING parquet AS SELECT id FROM range(3)");
    spark().sql("ALTER TABLE grown ADD COLUMN added INT DEFAULT 7");
    assertThatQuery("SELECT sum(added) FROM grown")
        .onlyIn(QueryAssert.FUSED)
        .staysOnSpark("a column with a default value");
  }

  @Test
  void joinsBucketedTables() {
    spark()
        .sql("SELECT id % 20 AS k, id FROM range(200)")
        .write()
        .bucketBy(4, "k")
        .saveAsTable("buckets");
    assertThatQuery(
            "SELECT /*+ MERGE(b) */ a.k, sum(b.id) FROM buckets a JOIN buckets b ON a.k = b.k GROUP BY a.k")
        .isNative();
  }
}
