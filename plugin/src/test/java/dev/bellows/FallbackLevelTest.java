package dev.bellows;

import static dev.bellows.LocalSpark.newFolder;
import static dev.bellows.LocalSpark.spark;
import static dev.bellows.LocalSpark.table;
import static dev.bellows.QueryAssert.FUSED;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.offload.PlanReport;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FallbackLevelTest {
  private static final String LEVEL = "spark.bellows.fallback";

  /** Of its three stages, only the second has an operator that must stay on Spark. */
  private static final String MIXED =
      "SELECT sum(n) FROM (SELECT IF(rand(1) < 2 * n, n, k) AS n FROM (SELECT k, count(*) AS n FROM levels GROUP BY k))";

  @BeforeAll
  static void tables() {
    table("levels", "SELECT id, id % 7 AS k FROM range(0, 500, 1, 2)");
    table("large", "SELECT id, md5(string(id)) AS s FROM range(0, 200000, 1, 2)");
  }

  @Test
  void keepsOneStageOnSpark() {
    assertThatQuery(MIXED)
        .with(LEVEL, "stage")
        .onlyIn(STAGED, QueryAssert.STAGED_WITHOUT_AQE)
        .succeeds(
            outcome -> {
              assertThat(outcome.report().fragments()).isEqualTo(2);
              assertThat(outcome.explained())
                  .contains("HashAggregate: spark.bellows.fallback is stage, and for Project");
            });
  }

  @Test
  void keepsTheWholeQueryOnSpark() {
    assertThatQuery(MIXED)
        .with(LEVEL, "query")
        .succeeds(
            outcome -> {
              assertThat(outcome.report().fragments()).isZero();
              assertThat(outcome.explained())
                  .contains("spark.bellows.fallback is query, and for Project");
            });
  }

  @ParameterizedTest
  @ValueSource(strings = {"stage", "query"})
  void leavesANativeQueryAlone(String level) {
    assertThatQuery("SELECT k, count(*) FROM levels GROUP BY k ORDER BY k LIMIT 3")
        .with(LEVEL, level)
        .isNative();
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "orc"})
  void readsAnySourceThroughSparkIfAsked(String format) {
    String folder = newFolder().resolve("nested").toString();
    spark().sql("SELECT id, array(k, id) AS pair FROM levels").write().format(format).save(folder);
    assertThatQuery(
            () ->
                spark()
                    .read()
                    .format(format)
                    // These leave JSON to Spark's own reader.
                    .options(Map.of("encoding", "ISO-8859-1", "lineSep", "\n"))
                    .load(folder)
                    .where("id > 9")
                    .selectExpr("pair[0] AS k", "id")
                    .groupBy("k")
                    .agg(Map.of("id", "sum")))
        .with(LEVEL, "operator")
        .onlyIn(FUSED, QueryAssert.STAGED_WITHOUT_AQE)
        .succeeds(outcome -> assertOnlyTheScanIsOnSpark(outcome.report(), "^Scan " + format));
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "jdbc", "cache"})
  void takesRowsFromSparksReaderWhereSparkWouldSortThem(String source) {
    Dataset<Row> rows =
        stored(source, spark().sql("SELECT int(id) AS id, string(k) AS k FROM levels"));
    assertThatQuery(() -> rows.groupBy("id").agg(Map.of("k", "max")))
        .onlyIn(FUSED, QueryAssert.STAGED_WITHOUT_AQE)
        .succeeds(outcome -> assertOnlyTheScanIsOnSpark(outcome.report(), "Scan"));
    assertThatQuery(() -> rows.groupBy("k").agg(functions.count_distinct(functions.col("id"))))
        .onlyIn(FUSED)
        .succeeds(outcome -> assertOnlyTheScanIsOnSpark(outcome.report(), "Scan"));
    QueryAssert counts = assertThatQuery(() -> rows.groupBy("k").count()).onlyIn(FUSED);
    if (source.equals("cache")) {
      // It gives batches.
      counts.succeeds(outcome -> assertOnlyTheScanIsOnSpark(outcome.report(), "Scan"));
    } else {
      counts.staysOnSpark("converting the rows of Spark's reader would cost more");
    }
    rows.unpersist();
  }

  /** A column that is used twice keeps a projection above the aggregate. */
  @ParameterizedTest
  @ValueSource(strings = {"*", "k, n * n, m"})
  void takesCachedRowsForDistinctValuesAfterAqePlansAgain(String columns) {
    Dataset<Row> rows = spark().table("levels").where("id > 3").cache();
    rows.createOrReplaceTempView("cached_levels");
    assertThatQuery(
            "SELECT "
                + columns
                + " FROM (SELECT k, count(DISTINCT id) n, count_if(id % 3 = 1) m FROM cached_levels GROUP BY k)")
        .onlyIn(FUSED, STAGED)
        .succeeds(outcome -> assertOnlyTheScanIsOnSpark(outcome.report(), "Scan"));
    rows.unpersist();
  }

  private static void assertOnlyTheScanIsOnSpark(PlanReport report, String pattern) {
    assertThat(report.fallbacks()).singleElement().asString().containsPattern(pattern);
    assertThat(report.replays()).isZero();
  }

  private static Dataset<Row> stored(String source, Dataset<Row> rows) {
    if (source.equals("cache")) {
      return rows.cache();
    }
    if (source.equals("jdbc")) {
      return spark()
          .read()
          .format(source)
          .option("url", "jdbc:duckdb:")
          .option("driver", "org.duckdb.DuckDBDriver")
          .option("autoinstall_known_extensions", false)
          .option("query", "SELECT range::INTEGER AS id, (range % 7)::VARCHAR AS k FROM range(500)")
          .load();
    }
    String folder = newFolder().resolve("rows").toString();
    rows.write().csv(folder);
    // The option leaves the scan to Spark's own reader.
    return spark().read().schema(rows.schema()).option("columnPruning", true).csv(folder);
  }

  @Test
  void leavesALargeScanOnSparkUnlessTheEngineGains() {
    String copy = "SELECT id, reverse(s) FROM large";
    assertThatQuery(copy).onlyIn(FUSED).staysOnSpark("copying its rows to Spark would cost more");
    assertThatQuery(copy).with(LEVEL, "operator").onlyIn(FUSED).isNative();
    assertThatQuery(copy + " WHERE s < '1'").onlyIn(FUSED).isNative();
    assertThatQuery("SELECT id, regexp_extract(s, '([a-c]+)1') FROM large")
        .onlyIn(FUSED)
        .isNative();
  }
}
