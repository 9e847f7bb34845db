package dev.bellows;

import static dev.bellows.LocalSpark.newFolder;
import static dev.bellows.LocalSpark.spark;
import static dev.bellows.LocalSpark.table;
import static dev.bellows.LocalSpark.view;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.LocalInputFile;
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

  private static Path onlyFile(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(".parquet")).findFirst().orElseThrow();
    }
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
    List<BlockMetaData> groups;
    try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
      groups = reader.getRowGroups();
    }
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
    Files.delete(file.resolveSibling("." + file.getFileName() + ".crc"));
    assertThatQuery("SELECT sum(h) FROM groups WHERE id < 100").isNative();
    assertThatQuery("SELECT max(s) FROM groups").failsWith("FAILED_READ_FILE");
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
  void leavesTheLegacyCalendarAndWidenedTypesToSpark() {
    LocalSpark.with(
        Map.of("spark.sql.parquet.datetimeRebaseModeInWrite", "LEGACY"),
        () -> table("annals", "SELECT DATE'1215-06-15' AS d, int(id) AS n FROM range(2)"));
    assertThatQuery("SELECT max(d) FROM annals").isReplayed();
    assertThatQuery("SELECT max(n) FROM annals").isNative();
    Path narrow = table("narrow", "SELECT int(id) AS n FROM range(5)");
    assertThatQuery(() -> spark().read().schema("n DOUBLE").parquet(narrow.toString()))
        .isReplayed();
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
    assertThatQuery("SELECT sum(id) FROM damaged").failsWith("FAILED_READ_FILE");
    assertThatQuery("SELECT sum(id) FROM damaged")
        .with("spark.sql.files.ignoreCorruptFiles", true)
        .isReplayed();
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
