package dev.bellows.scan;

import static dev.bellows.LocalSpark.conf;
import static dev.bellows.LocalSpark.newFolder;
import static dev.bellows.LocalSpark.spark;
import static dev.bellows.LocalSpark.withIceberg;
import static dev.bellows.QueryAssert.FUSED;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.LocalSpark;
import dev.bellows.offload.PlanReport;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.CommandResultExec;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What Iceberg knows of a row beside its stored values, and which rows and files are read. */
@Tag("iceberg")
class IcebergRowsTest {
  private static final String ROWS =
      """
      SELECT int(id) AS id, int(id % 3) AS shop, nullif(md5(string(id)), md5('9')) AS text,
        IF(id % 4 = 0, NULL, named_struct('a', id % 3)) AS extra
      FROM range(0, 6000, 1, 1)""";

  @BeforeAll
  static void start() {
    LocalSpark.restart(
        withIceberg(
                withIceberg(conf(), "lake", newFolder().toString()),
                "far",
                "viewfs://lake/warehouse")
            .set(
                "spark.hadoop.fs.viewfs.mounttable.lake.link./warehouse",
                newFolder().toUri().toString()));
  }

  @AfterAll
  static void stop() {
    LocalSpark.stop();
  }

  @Test
  void givesMetadataAndLineageFromCopiesOfSomeRowGroups() {
    run(
        """
        CREATE TABLE far.db.lineage USING iceberg TBLPROPERTIES ('format-version' = '3',
          'write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read',
          'write.parquet.row-group-size-bytes' = '20000') AS\s"""
            + ROWS);
    assertThatQuery("SELECT _partition, _pos FROM far.db.lineage WHERE id = 7")
        .onlyIn(STAGED)
        .isNative();
    run(
        "ALTER TABLE far.db.lineage ADD PARTITION FIELD shop",
        "UPDATE far.db.lineage SET text = 'changed' WHERE id % 500 = 1",
        "INSERT INTO far.db.lineage SELECT * FROM far.db.lineage WHERE id < 7",
        "DELETE FROM far.db.lineage WHERE id % 7 = 0");
    String rest = " FROM far.db.lineage WHERE id < 20 OR id BETWEEN 3000 AND 3020 OR id > 5980";

    assertThatQuery(
            "SELECT id, _file, _pos, _spec_id, _partition, _row_id, _last_updated_sequence_number"
                + rest
                + " ORDER BY id")
        .isNative();
    assertThatQuery("SELECT id, _deleted, input_file_name()" + rest + " ORDER BY id").isNative();
    assertThatQuery("SELECT _file, sum(_row_id), max(_pos) FROM far.db.lineage GROUP BY 1")
        .isNative();
  }

  @Test
  void appliesEqualityDeletesToOlderRows() throws Exception {
    run(
        """
        CREATE TABLE lake.db.upserts USING iceberg TBLPROPERTIES ('write.delete.mode' = 'merge-on-read',
          'write.parquet.row-group-size-bytes' = '20000', 'read.split.target-size' = '30000',
          'read.split.open-file-cost' = '1') AS\s"""
            + ROWS,
        "DELETE FROM lake.db.upserts WHERE id = 11");
    deleteByEquality(
        "upserts", null, List.of("id"), new Object[] {7}, new Object[] {5999}, new Object[] {3000});
    deleteByEquality(
        "upserts", null, List.of("shop", "text"), new Object[] {0, null}, new Object[] {1, "none"});
    run(
        "INSERT INTO lake.db.upserts VALUES (7, 0, NULL, NULL)",
        "ALTER TABLE lake.db.upserts ALTER COLUMN id TYPE BIGINT",
        "ALTER TABLE lake.db.upserts DROP COLUMN text");

    assertThat(spark().table("lake.db.upserts").count()).isEqualTo(5996);
    assertThatQuery("SELECT id, _pos FROM lake.db.upserts ORDER BY id").inOrder().isNative();
    assertThatQuery("SELECT _deleted, sum(extra.a), count(*) FROM lake.db.upserts GROUP BY 1")
        .isNative();
  }

  @Test
  void appliesEqualityDeletesByAPartitionColumnThatWasWidenedLater() throws Exception {
    run(
        """
        CREATE TABLE lake.db.keyed USING iceberg PARTITIONED BY (shop) AS
        SELECT id, -5 AS shop, date_add(DATE'1500-01-01', int(id)) AS day, timestamp_micros(-id) AS at,
          CAST(id / 4 AS DECIMAL(5,2)) AS price, unhex(hex(id)) AS bytes
        FROM range(0, 4, 1, 1)""");
    GenericRecord partition =
        GenericRecord.create(
            Spark3Util.loadIcebergTable(spark(), "lake.db.keyed").spec().partitionType());
    partition.set(0, -5);
    deleteByEquality(
        "keyed",
        partition,
        List.of("shop", "day", "at", "price", "bytes"),
        new Object[] {
          -5,
          LocalDate.of(1500, 1, 2),
          OffsetDateTime.parse("1969-12-31T23:59:59.999999Z"),
          new BigDecimal("0.25"),
          ByteBuffer.wrap(new byte[] {1})
        });
    assertThat(plain("SELECT sum(id) FROM lake.db.keyed")).hasToString("[[5]]");
    run(
        "ALTER TABLE lake.db.keyed CREATE TAG narrow",
        "ALTER TABLE lake.db.keyed ALTER COLUMN shop TYPE BIGINT",
        "INSERT INTO lake.db.keyed VALUES (0, -6, NULL, NULL, NULL, NULL)");
    for (String version : List.of("", " VERSION AS OF 'narrow'")) {
      String query = "SELECT sum(id), max(shop) FROM lake.db.keyed" + version;
      // Iceberg's cache would give Spark's reader the keys in the type of an earlier query.
      assertThatQuery(query)
          .with("spark.sql.iceberg.executor-cache.delete-files.enabled", false)
          .isNative();
    }
  }

  @Test
  void fillsInDefaults() throws Exception {
    run(
        "CREATE TABLE lake.db.filled USING iceberg TBLPROPERTIES ('format-version' = '3') AS "
            + ROWS);
    Spark3Util.loadIcebergTable(spark(), "lake.db.filled")
        .updateSchema()
        .addRequiredColumn("kind", Types.StringType.get(), Literal.of("it's new"))
        .addColumn("price", Types.DecimalType.of(9, 2), Literal.of(new BigDecimal("1.50")))
        .addColumn("extra", "b", Types.IntegerType.get(), Literal.of(4))
        .commit();
    run(
        "REFRESH TABLE lake.db.filled",
        "INSERT INTO lake.db.filled VALUES (-1, 0, 'x', named_struct('a', 1L, 'b', NULL), 'old', NULL)");

    assertThatQuery("SELECT * FROM lake.db.filled WHERE id < 9").isNative();
    assertThatQuery(
            "SELECT kind, sum(price), count(extra.b), sum(extra.a) FROM lake.db.filled GROUP BY 1")
        .isNative();
  }

  @Test
  void rewritesOnlyTheFilesThatACommandChanges() {
    LocalSpark.table("changes", "SELECT int(id * 3) AS id FROM range(5)");
    int shop = 0;
    run("CREATE TABLE lake.db.copied USING iceberg PARTITIONED BY (shop) AS " + ROWS);
    for (Map<String, String> mode : List.of(FUSED, STAGED)) {
      String merge =
          """
          MERGE INTO lake.db.copied t USING changes c ON t.id = c.id + %d
          WHEN MATCHED THEN UPDATE SET text = 'changed'"""
              .formatted(shop++);
      var done =
          (CommandResultExec)
              LocalSpark.with(mode, () -> spark().sql(merge).queryExecution().executedPlan());
      PlanReport report = PlanReport.of(done.commandPhysicalPlan());

      assertThat(report.fallbacks().toString()).doesNotContain("BatchScan");
      assertThat(report.replays()).isZero();
      assertThat(
              plain(
                  "SELECT summary['deleted-data-files'] FROM lake.db.copied.snapshots ORDER BY committed_at DESC"))
          .first()
          .hasToString("[1]");
      assertThat(
              plain(
                  "SELECT count(*), count(DISTINCT id), count_if(text = 'changed') FROM lake.db.copied"))
          .hasToString("[[6000,6000," + 5 * shop + "]]");
    }
  }

  /** Spark reads the table twice for it, through one scan of Iceberg's. */
  @Test
  void losesNoRowInAnUpdateWithASubquery() {
    LocalSpark.table("chosen", "SELECT int(id * 3) AS id FROM range(5)");
    run("CREATE TABLE lake.db.updated USING iceberg PARTITIONED BY (shop) AS " + ROWS);
    spark().sql("UPDATE lake.db.updated SET text = 'changed' WHERE id IN (SELECT id FROM chosen)");

    assertThat(
            plain(
                "SELECT count(*), count(DISTINCT id), count_if(text = 'changed') FROM lake.db.updated"))
        .hasToString("[[6000,6000,5]]");
  }

  @Test
  void skipsFilesByADynamicFilter() throws IOException {
    run(
        "CREATE TABLE lake.db.facts USING iceberg AS SELECT id, id % 9 AS v FROM range(0, 20000, 1, 20)");
    LocalSpark.table("wanted", "SELECT id, int(id / 100) AS batch FROM range(0, 20000, 1, 1)");
    String query = "SELECT %s sum(v) FROM lake.db.facts JOIN wanted USING (id) WHERE batch = 40";
    List<Row> expected = plain(query.formatted(""));
    for (Row file :
        plain(
            "SELECT file_path FROM lake.db.facts.files WHERE readable_metrics.id.lower_bound <> 4000")) {
      Files.delete(Path.of(file.getString(0)));
    }
    for (String hint : List.of("/*+ BROADCAST(wanted) */", "")) {
      Map<String, String> settings =
          Map.of(
              "spark.bellows.fuse", "never",
              "spark.bellows.optimizer.minRows", "1",
              "spark.bellows.optimizer.executionPolicy", "phased",
              "spark.sql.autoBroadcastJoinThreshold", "-1");
      Dataset<Row> total = spark().sql(query.formatted(hint));
      assertThat(LocalSpark.with(settings, total::collectAsList)).isEqualTo(expected);
      assertThat(PlanReport.of(total.queryExecution().executedPlan()).replays()).isZero();
    }
  }

  @Test
  void storesAResultUntilItsFilesOrDeletesChange() {
    run(
        "CREATE TABLE lake.db.stored USING iceberg TBLPROPERTIES ('write.delete.mode' = 'merge-on-read') AS "
            + ROWS);
    Map<String, String> store =
        Map.of("spark.bellows.optimizer.materialization.location", newFolder().toString());
    for (int deleted = 0; deleted < 2; deleted++) {
      Dataset<Row> total =
          spark()
              .sql(
                  "WITH t AS (SELECT shop, count(*) AS n FROM lake.db.stored GROUP BY shop) SELECT sum(n) FROM t");
      assertThat(LocalSpark.with(store, total::collectAsList).get(0).getLong(0))
          .isEqualTo(6000 - deleted);
      assertThat(total.queryExecution().executedPlan().toString()).doesNotContain("BatchScan");
      run("DELETE FROM lake.db.stored WHERE id = 5");
    }
  }

  private static void deleteByEquality(
      String name, @Nullable StructLike partition, List<String> columns, Object[]... keys)
      throws Exception {
    Table table = Spark3Util.loadIcebergTable(spark(), "lake.db." + name);
    Schema schema = table.schema().select(columns);
    EqualityDeleteWriter<Record> writer =
        Parquet.writeDeletes(
                table.io().newOutputFile(table.location() + "/" + UUID.randomUUID() + ".parquet"))
            .forTable(table)
            .withPartition(partition)
            .rowSchema(schema)
            .createWriterFunc(GenericParquetWriter::create)
            .equalityFieldIds(schema.columns().stream().map(Types.NestedField::fieldId).toList())
            .buildEqualityWriter();
    try (writer) {
      for (Object[] key : keys) {
        Record record = GenericRecord.create(schema);
        for (int i = 0; i < key.length; i++) {
          record.set(i, key[i]);
        }
        writer.write(record);
      }
    }
    table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
    run("REFRESH TABLE lake.db." + name);
  }

  private static List<Row> plain(String query) {
    return LocalSpark.with(LocalSpark.PLAIN, () -> spark().sql(query).collectAsList());
  }

  private static void run(String... statements) {
    Stream.of(statements).forEach(IcebergRowsTest::plain);
  }
}
