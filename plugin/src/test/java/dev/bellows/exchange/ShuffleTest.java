package dev.bellows.exchange;

import static dev.bellows.LocalSpark.spark;
import static dev.bellows.LocalSpark.table;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.LocalSpark;
import dev.bellows.offload.PlanReport;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShuffleTest {
  private static final String ALL_TYPES =
      """
      SELECT id, h > 0 AS z, tinyint(h % 100) AS y, smallint(h % 30000) AS sh, int(h % 2000000000) AS i, h AS l,
        float(h) AS f, IF(id % 9 = 0, -0.0D, double(h)) AS d, repeat('é', int(abs(h % 9))) AS s, binary(string(h)) AS x,
        date_add(DATE'2000-01-01', int(h % 9999)) AS dt, timestamp_micros(h % 10000000000000000) AS ts,
        CAST(h % 1000000 / 100 AS DECIMAL(9,2)) AS small, CAST(h AS DECIMAL(19,0)) * CAST(h % 999999 AS DECIMAL(9,3)) AS large
      FROM (SELECT id, IF(id % 13 = 0, NULL, xxhash64(id)) AS h FROM range(0, 1000, 1, 2))""";

  @BeforeAll
  static void tables() {
    table("typed", ALL_TYPES);
  }

  @ParameterizedTest
  @ValueSource(strings = {"z, y, sh, i", "l", "s, x", "dt, ts, small", "f, d, large", "i + id"})
  void hashesEachRowToSparksPartition(String keys) {
    assertThatQuery(
            () ->
                spark()
                    .table("typed")
                    .repartition(
                        keys.length() % 2 == 0 ? 7 : 8,
                        Arrays.stream(keys.split(",")).map(functions::expr).toArray(Column[]::new))
                    .selectExpr("*", "spark_partition_id()"))
        .onlyIn(STAGED)
        .succeeds(
            outcome ->
                assertThat(outcome.plan().toString()).contains("BellowsShuffleExchange hash"));
  }

  @Test
  void convertsEveryTypeFromRows() {
    assertThatQuery("SELECT /*+ BROADCAST(b) */ b.* FROM typed a JOIN typed b ON a.id = b.id")
        .onlyIn(STAGED)
        .isNative();
    assertThatQuery("SELECT /*+ BROADCAST(b) */ b.* FROM typed a JOIN typed b ON a.x = b.x")
        .onlyIn(STAGED)
        .isNative();
  }

  @Test
  void dealsRowsEvenlyAndTheSameWayEachTime() {
    List<List<Row>> first =
        partitions(spark().table("typed").select("id", "s").repartition(4), "RoundRobin");
    assertThat(first).hasSize(4).allSatisfy(rows -> assertThat(rows).hasSize(250));
    assertThat(partitions(spark().table("typed").select("id", "s").repartition(4), "RoundRobin"))
        .isEqualTo(first);
  }

  @Test
  void splitsByRange() {
    Dataset<Row> ids = spark().table("typed").select("id");
    List<List<Row>> ranges = partitions(ids.repartitionByRange(4, ids.col("id").desc()), "range");
    assertThat(ranges).hasSize(4).allSatisfy(rows -> assertThat(rows).hasSizeBetween(150, 350));
    assertThat(
            ranges.stream()
                .flatMap(
                    rows ->
                        rows.stream().map(row -> row.getLong(0)).sorted(Comparator.reverseOrder())))
        .hasSize(1000)
        .isSortedAccordingTo(Comparator.reverseOrder());
  }

  @Test
  void gathersIntoOnePartition() {
    assertThat(partitions(spark().table("typed").select("id").repartition(1), "Single"))
        .singleElement()
        .satisfies(rows -> assertThat(rows).hasSize(1000));
  }

  @Test
  void countsRowsAndNotBlocksForAqe() {
    // If the statistics counted blocks, AQE would take this limit for needless and remove it.
    assertThatQuery(
            "SELECT count(*) FROM (SELECT * FROM (SELECT /*+ REPARTITION(2, id) */ id FROM typed) LIMIT 10)")
        .onlyIn(STAGED)
        .isNative();
  }

  @Test
  void letsAqeSizeTasksAsForSparksRows() {
    // As blocks these rows take a few kilobytes, and as Spark's rows 4.8 MB.
    table("dense", "SELECT id % 64 AS k, 7 AS seven FROM range(0, 200000, 1, 2)");
    int tasks =
        LocalSpark.with(
            Map.of(
                "spark.sql.adaptive.advisoryPartitionSizeInBytes", "100k",
                "spark.sql.adaptive.coalescePartitions.minPartitionSize", "100k"),
            () ->
                spark().sql("SELECT /*+ REPARTITION(k) */ * FROM dense").rdd().getNumPartitions());

    assertThat(tasks).isEqualTo(3);
  }

  private static List<List<Row>> partitions(Dataset<Row> rows, String partitioning) {
    assertThat(rows.collectAsList()).hasSize(1000);
    assertThat(rows.queryExecution().executedPlan().toString())
        .contains("BellowsShuffleExchange " + partitioning);
    assertThat(PlanReport.of(rows.queryExecution().executedPlan()).isFullyNative()).isTrue();
    return rows.toJavaRDD().glom().collect();
  }
}
