package dev.bellows.change;

import static dev.bellows.LocalSpark.spark;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.LocalSpark;
import dev.bellows.change.Queries.Query;
import dev.bellows.offload.PlanReport;
import io.delta.tables.DeltaTable;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("delta")
@Tag("only-4.1")
class DeltaWriteTest {
  private static final String WRITE = "deltaTransactionalWrite";

  @BeforeAll
  static void start() {
    Twins.startSpark(LocalSpark.conf());
    Twins.ONE_TASK.forEach(spark().conf()::set);
    LocalSpark.table(
        "source",
        """
        SELECT id, IF(id % 3 = 0, '', string(id % 2)) AS p, tinyint(id % 200 - 100) AS b, id % 2 = 0 AS z,
          IF(id % 9 = 0, NULL, repeat('é', 30) || md5(string(id))) AS s, IF(id % 50 = 7, repeat('\uDBFF\uDFFF', 40), 'a') AS top,
          IF(id % 900 = 5, float('NaN'), float(id / -8)) AS f, IF(id % 2 = 0, -0.0D, 0.0D) AS zero, double(NULL) AS nothing,
          CAST(id / -7 AS DECIMAL(9,2)) AS m, CAST((id % 71 - 35) * 1e19 + id AS DECIMAL(25,1)) AS wide,
          date_add(DATE'1582-10-01', int(id % 40)) AS day, timestamp_micros(id * 40000001 - 13000000000000000) AS at, unhex(hex(id)) AS bytes,
          IF(id % 5 = 0, NULL, named_struct('x', nullif(id % 13, 3), 'y', named_struct('k', string(id)))) AS tree,
          IF(id % 4 = 0, NULL, array(id, NULL)) AS list, map(string(id), id) AS map
        FROM range(0, 40000, 1, 1)""");
  }

  @AfterAll
  static void stop() {
    LocalSpark.stop();
  }

  @Test
  void givesEachFileDeltasStatistics() {
    Twins twins = like("PARTITIONED BY (p)");
    Twins.Outcome write =
        twins.run(
            "an append",
            table ->
                spark()
                    .table("source")
                    .write()
                    .format("delta")
                    .mode("append")
                    .option("maxRecordsPerFile", 9000)
                    .save(DeltaTables.folder(table).toString()));

    assertThat(write.error()).isEmpty();
    assertThat(reportOfWrite(write.queries()).isFullyNative()).isTrue();
  }

  @Tag("long")
  @Test
  void checksConstraintsAndComputesGeneratedColumns() {
    Twins twins = new Twins(new DeltaTables(), "(id BIGINT) USING %s", true);
    Twins.Outcome created =
        twins.run(
            "a table",
            table ->
                DeltaTable.replace(spark())
                    .location(DeltaTables.folder(table).toString())
                    .addColumn("id", "BIGINT", false)
                    .addColumn("s", "STRING")
                    .addColumn(
                        DeltaTable.columnBuilder(spark(), "half")
                            .dataType("BIGINT")
                            .generatedAlwaysAs("id DIV 2")
                            .build())
                    .property("delta.constraints.short", "s IS NULL OR length(s) < 70")
                    .execute());
    assertThat(created.error()).isEmpty();

    String insert = "INSERT INTO %s (id, s) SELECT ";
    assertThat(
            reportOfWrite(twins.succeed(insert + "id, s FROM source WHERE id < 99"))
                .isFullyNative())
        .isTrue();
    assertThat(twins.run(insert + "nullif(id, 39000), s FROM source").error()).contains("NOT_NULL");
    assertThat(twins.run(insert + "id, IF(id = 39001, s || s, s) FROM source").error())
        .contains("CHECK constraint short");
    assertThat(twins.run("INSERT INTO %s SELECT id, s, id FROM source").error())
        .contains("Generated Column");
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "TBLPROPERTIES ('delta.autoOptimize.optimizeWrite' = 'true')",
        "PARTITIONED BY (z) TBLPROPERTIES ('delta.autoOptimize.optimizeWrite' = 'true')",
        "PARTITIONED BY (day) TBLPROPERTIES ('delta.columnMapping.mode' = 'id', 'delta.dataSkippingStatsColumns' = 's, tree.y.k')",
        "CLUSTER BY (id) TBLPROPERTIES ('delta.enableDeletionVectors' = 'true')"
      })
  void writesDeltasFilesFromSeveralTasks(String layout) {
    List<Query> queries =
        like(layout)
            .succeed(
                "INSERT INTO %s SELECT * FROM source WHERE id < 900 UNION ALL SELECT * FROM source WHERE id > 39000");

    assertThat(reportOfWrite(queries).isFullyNative()).isTrue();
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "TBLPROPERTIES ('parquet.enable.summary-metadata' = 'false') | the option parquet.enable.summary-metadata",
        "TBLPROPERTIES ('delta.enableIcebergCompatV2' = 'true', 'delta.columnMapping.mode' = 'name') | compatible with Iceberg"
      })
  void leavesOtherFormsToDelta(String layout, String reason) {
    Twins twins = new Twins(new DeltaTables(), "(id BIGINT) USING %s " + layout, true);

    assertThat(
            reportOfWrite(twins.succeed("INSERT INTO %s SELECT id FROM source WHERE id < 9"))
                .fallbacks())
        .anyMatch(fallback -> fallback.startsWith("Delta's writer") && fallback.contains(reason));
  }

  private static Twins like(String layout) {
    return new Twins(
        new DeltaTables(),
        "(" + spark().table("source").schema().toDDL() + ") USING %s " + layout,
        true);
  }

  private static PlanReport reportOfWrite(List<Query> queries) {
    return queries.stream()
        .filter(query -> query.name().equals(WRITE))
        .findFirst()
        .orElseThrow()
        .report();
  }
}
