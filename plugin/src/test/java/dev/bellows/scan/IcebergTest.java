package dev.bellows.scan;

import static dev.bellows.LocalSpark.conf;
import static dev.bellows.LocalSpark.newFolder;
import static dev.bellows.LocalSpark.spark;
import static dev.bellows.LocalSpark.withIceberg;
import static dev.bellows.QueryAssert.FUSED;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellows.LocalSpark;
import dev.bellows.ParquetFiles;
import dev.bellows.offload.PlanReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.StorageStatistics;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.CommandResultExec;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("iceberg")
class IcebergTest {
  private static final String ROWS =
      """
      SELECT int(id) AS id, int(id % 4) AS shop, md5(string(id)) AS text, float(id / 8) AS weight,
        CAST(id / 7 AS DECIMAL(9,2)) AS amount, timestamp_seconds(id * 40) AS at,
        named_struct('a', id % 3, 'b', array(named_struct('x', id))) AS extra
      FROM range(0, 6000, 1, 1)""";

  @BeforeAll
  static void start() {
    SparkConf local = withIceberg(conf(), "lake", newFolder().toString());
    LocalSpark.restart(
        withIceberg(local, "far", "viewfs://lake/warehouse")
            .set(
                "spark.hadoop.fs.viewfs.mounttable.lake.link./warehouse",
                newFolder().toUri().toString()));
  }

  @AfterAll
  static void stop() {
    LocalSpark.stop();
  }

  @Test
  void followsColumnsThroughChangesOfSchemaAndPartitioning() {
    run(
        "CREATE TABLE lake.db.t USING iceberg PARTITIONED BY (shop) AS " + ROWS,
        "ALTER TABLE lake.db.t CREATE TAG first",
        "ALTER TABLE lake.db.t RENAME COLUMN text TO digest",
        "ALTER TABLE lake.db.t DROP COLUMN amount",
        "ALTER TABLE lake.db.t ADD COLUMNS (amount DECIMAL(20,3), text STRING, extra.c INT)",
        "ALTER TABLE lake.db.t RENAME COLUMN extra.b.element.x TO y",
        "ALTER TABLE lake.db.t ALTER COLUMN id TYPE BIGINT",
        "ALTER TABLE lake.db.t ALTER COLUMN weight TYPE DOUBLE",
        "ALTER TABLE lake.db.t ALTER COLUMN at FIRST",
        "ALTER TABLE lake.db.t REPLACE PARTITION FIELD shop WITH days(at)",
        """
        INSERT INTO lake.db.t SELECT at, id + 6000, shop, text, weight,
          named_struct('a', 1L, 'b', array(named_struct('y', 2L)), 'c', id), amount, 'new' FROM (%s)"""
            .formatted(ROWS));

    assertThatQuery("SELECT * FROM lake.db.t WHERE id % 100 = 1").isNative();
    assertThatQuery(
            "SELECT shop, text, sum(amount), max(digest), sum(extra.a + extra.c) FROM lake.db.t GROUP BY ALL")
        .isNative();
    assertThatQuery("SELECT count(*), sum(id) FROM lake.db.t WHERE shop = 2 AND at < '1970-01-02'")
        .isNative();
    assertThatQuery("SELECT count(*), sum(id) FROM lake.db.t WHERE id < 0").isNative();
    assertThatQuery(
            """
            SELECT max(old.text), sum(old.amount), count(now.amount)
            FROM lake.db.t VERSION AS OF 'first' old JOIN lake.db.t now USING (id)""")
        .isNative();
  }

  @ParameterizedTest
  @CsvSource({"lake, 2", "lake, 3", "far, 3"})
  void leavesOutDeletedRows(String catalog, int formatVersion) {
    String table = catalog + ".db.v" + formatVersion;
    run(
        """
        CREATE TABLE %s USING iceberg TBLPROPERTIES ('format-version' = '%d',
          'write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read',
          'write.parquet.row-group-size-bytes' = '30000', 'read.split.target-size' = '40000',
          'read.split.open-file-cost' = '1') AS %s"""
            .formatted(table, formatVersion, ROWS),
        "DELETE FROM " + table + " WHERE id % 7 = 0 AND id < 4000",
        "UPDATE " + table + " SET text = 'changed' WHERE id IN (1, 2047, 2048, 5998)");
    assertThat(spark().table(table + ".delete_files").count()).isPositive();

    assertThatQuery("SELECT id, text FROM " + table + " ORDER BY id").inOrder().isNative();
    assertThatQuery("SELECT count(*) FROM " + table).isNative();
    assertThatQuery("SELECT * FROM " + table + " WHERE id > 3000 ORDER BY id LIMIT 9").isNative();
  }

  @Test
  void fetchesOnlyTheRowGroupsThatAFilterMayPass() {
    run(
        """
        CREATE TABLE far.db.groups USING iceberg
        TBLPROPERTIES ('write.parquet.row-group-size-bytes' = '60000') AS
        SELECT int(id) AS id, 'key ' || (100000 + id) AS key, timestamp_seconds(id * 40) AS at,
          date_from_unix_date(int(id / 10)) AS day, sha2(string(id), 512) AS text
        FROM range(-10000, 10000, 1, 1)""",
        "ALTER TABLE far.db.groups RENAME COLUMN key TO name",
        "ALTER TABLE far.db.groups ALTER COLUMN id TYPE BIGINT");
    String query = "SELECT count(*), max(text) FROM far.db.groups WHERE ";
    long whole = bytesFetched(query + "id <> 7 AND name NOT LIKE 'key 1%'");

    for (String filter :
        List.of(
            "ID < -9900 OR id IN (0, 9999)",
            "name LIKE 'key 1050%'",
            "at > timestamp_seconds(390000)",
            "NOT day >= date'1967-05-01'")) {
      assertThat(bytesFetched(query + filter)).as(filter).isBetween(1L, whole / 3);
    }
  }

  @Test
  void verifiesOnlyTheLocalRowGroupsThatAFilterMayPass() throws IOException {
    run(
        """
        CREATE TABLE lake.db.summed USING iceberg TBLPROPERTIES (
          'write.delete.mode' = 'merge-on-read', 'write.parquet.row-group-size-bytes' = '1000000',
          'write.parquet.compression-codec' = 'uncompressed') AS
        SELECT id, repeat(md5(string(id)), 9) AS text FROM range(0, 30000, 1, 1)""");
    Path file = Path.of(plain("SELECT file_path FROM lake.db.summed.files").get(0).getString(0));
    run("DELETE FROM lake.db.summed WHERE id IN (5001, 29998)");
    ParquetFiles.flipBit(file, Files.size(file) / 2);
    String query = "SELECT sum(id), max(text) FROM lake.db.summed";
    assertThatQuery(query + " WHERE id BETWEEN 5000 AND 5002 OR id > 29990").isNative();
    assertThatThrownBy(() -> spark().sql(query).collectAsList())
        .hasStackTraceContaining("ChecksumException");
  }

  @Test
  void opensOnlyThePartitionsThatAJoinNeeds() throws IOException {
    run(
        "CREATE TABLE lake.db.sales USING iceberg PARTITIONED BY (shop) AS " + ROWS,
        "CREATE TABLE lake.db.shops USING iceberg AS SELECT int(id) AS shop, 's' || id AS name FROM range(4)");
    for (var file :
        spark()
            .sql("SELECT file_path FROM lake.db.sales.files WHERE partition.shop <> 1")
            .collectAsList()) {
      Files.delete(Path.of(file.getString(0)));
    }
    assertThatQuery(
            "SELECT sum(amount) FROM lake.db.sales JOIN lake.db.shops USING (shop) WHERE name = 's1'")
        .isNative();
    assertThatQuery(
            "SELECT sum(AMOUNT) FROM lake.db.sales a JOIN lake.db.shops b ON a.SHOP = b.Shop WHERE NAME = 's1' AND ID > 5")
        .isNative();
  }

  @Test
  void readsFilesThatWereWrittenOutsideIceberg() {
    Path folder = newFolder().resolve("plain");
    spark()
        .sql(ROWS)
        .select("id", "text", "shop")
        .write()
        .partitionBy("shop")
        .parquet(folder.toString());
    run(
        "CREATE TABLE lake.db.adopted (id INT, text STRING, shop INT) USING iceberg PARTITIONED BY (shop)",
        "CALL lake.system.add_files('db.adopted', '`parquet`.`" + folder + "`')",
        "ALTER TABLE lake.db.adopted RENAME COLUMN text TO digest");
    assertThatQuery("SELECT shop, max(digest), sum(id) FROM lake.db.adopted GROUP BY shop")
        .isNative();
  }

  @Test
  void leavesTheRestToIcebergsReader() {
    run(
        "CREATE TABLE lake.db.avro USING iceberg TBLPROPERTIES ('write.format.default' = 'avro') AS SELECT id FROM range(10)");
    assertThatQuery("SELECT sum(record_count) FROM lake.db.avro.files")
        .onlyIn(FUSED)
        .staysOnSpark("Iceberg's metadata tables");
    assertThatQuery("SELECT sum(id) FROM lake.db.avro")
        .onlyIn(FUSED)
        .staysOnSpark("Iceberg's AVRO files");
  }

  @Test
  void feedsAppendsOverwritesAndMerges() throws Exception {
    String totals = "SELECT shop, sum(amount) AS total FROM lake.db.source GROUP BY shop";
    run(
        "CREATE TABLE lake.db.source USING iceberg AS " + ROWS,
        "CREATE TABLE lake.db.totals (shop INT, total DECIMAL(19,2)) USING iceberg PARTITIONED BY (shop)");
    for (String write :
        List.of(
            "INSERT INTO lake.db.totals " + totals,
            "INSERT OVERWRITE lake.db.totals " + totals,
            "MERGE INTO lake.db.totals t USING (%s) s ON t.shop = s.shop WHEN MATCHED THEN UPDATE SET *"
                .formatted(totals))) {
      var done = (CommandResultExec) spark().sql(write).queryExecution().executedPlan();
      assertThat(PlanReport.of(done.commandPhysicalPlan()).fragments()).as(write).isPositive();
      assertThat(plain("TABLE lake.db.totals")).containsExactlyInAnyOrderElementsOf(plain(totals));
    }
  }

  private static List<Row> plain(String query) {
    return LocalSpark.with(LocalSpark.PLAIN, () -> spark().sql(query).collectAsList());
  }

  private static void run(String... statements) {
    Stream.of(statements).forEach(spark()::sql);
  }

  private static long bytesFetched(String query) {
    assertThatQuery(query).isNative();
    StorageStatistics disk = FileSystem.getGlobalStorageStatistics().get("file");
    long before = disk.getLong("bytesRead");
    spark().sql(query).collectAsList();
    return disk.getLong("bytesRead") - before;
  }
}
