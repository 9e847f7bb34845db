package dev.bellows;

import static dev.bellows.LocalSpark.spark;
import static dev.bellows.LocalSpark.table;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.exchange.NativeExec;
import dev.bellows.offload.PlanReport;
import dev.bellows.replay.ForcedReplay;
import dev.bellows.task.FragmentMetrics;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.function.ForeachFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.LongAccumulator;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The engine fails after a task has given its first batch. */
class CommitPointTest {
  @BeforeAll
  static void tables() {
    table(
        "few",
        """
        SELECT id, id % 4 AS k, IF(id % 5 = 0, NULL, 'v' || id % 3) AS s, array(id % 2, NULL) AS a,
          element_at(array(0D, -0D, double('NaN'), 1.5D), int(id % 4) + 1) AS x
        FROM range(0, 40, 1, 2)""");
    // Many batches of such rows are through before the engine meets row 190,000.
    table(
        "late",
        """
        SELECT id, id % 4 AS k, repeat('p', 120) AS pad,
          IF(id = 190000, CAST(X'7635E9' AS STRING), 'v' || id) AS s,
          CAST(IF(id = 190000, 9999999999999.99, id) AS DECIMAL(15,2)) AS d
        FROM range(0, 200000, 1, 1)""");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id + 1, s, a, x FROM few WHERE k <> 1",
        "SELECT id, explode(a) FROM few",
        "SELECT s, x FROM few ORDER BY id DESC",
        "SELECT k FROM few ORDER BY k",
        "SELECT id, a FROM few ORDER BY id"
      })
  void keepsTheOrder(String query) {
    failingLate(assertThatQuery(query).inOrder());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT /*+ BROADCAST(b) */ a.s, b.s, a.x / b.x FROM few a JOIN few b ON a.k = b.k",
        "SELECT /*+ MERGE(b) */ a.k, b.s, b.a FROM few a FULL JOIN few b ON a.id = b.k",
        "SELECT count(*), max(s) FROM few GROUP BY id % 17",
        "SELECT k, rank() OVER (PARTITION BY k ORDER BY s) FROM few",
        // These cannot tell which rows they gave, and buffer.
        "SELECT k, row_number() OVER (PARTITION BY k ORDER BY s) FROM few",
        "SELECT id % 17, sum(id * 0.5D) FROM few GROUP BY 1"
      })
  void givesEachRowOnce(String query) {
    failingLate(assertThatQuery(query).ansi(false));
  }

  @Test
  void skipsWhatItGaveBeforeABadRow() {
    assertThatQuery("SELECT id, length(s), pad FROM late WHERE k <> 1")
        .with("spark.bellows.fallback", "operator")
        .inOrder()
        .onlyIn(STAGED)
        .succeeds(outcome -> gaveRowsAndReplayed(outcome.plan()));
  }

  @Test
  void subtractsWhatAJoinGaveBeforeABadRow() {
    assertThatQuery(
            "SELECT /*+ BROADCAST(b) */ length(a.s), a.pad, a.id % 100, b.id FROM late a JOIN few b ON a.k = b.k WHERE b.id < 6")
        .onlyIn(STAGED)
        .succeeds(outcome -> gaveRowsAndReplayed(outcome.plan()));
  }

  @Test
  void goesOnWithWideDecimals() {
    assertThatQuery("SELECT id, d * d, pad FROM late WHERE k <> 1")
        .with("spark.bellows.fallback", "operator")
        .inOrder()
        .onlyIn(STAGED)
        .isNative();
  }

  @Test
  void raisesSparksErrorOnlyForAReaderThatGetsThere() {
    String query = "SELECT 1 DIV (id - 190000), pad FROM late WHERE k <> 1";

    assertThatQuery(query).onlyIn(STAGED).failsWith("DIVIDE_BY_ZERO");
    assertThat(spark().sql(query).javaRDD().take(142_000)).hasSize(142_000);
  }

  @Test
  void countsEachRowOnceInAccumulatorsAboveAndWithin() {
    LongAccumulator within = spark().sparkContext().longAccumulator();
    LongAccumulator above = spark().sparkContext().longAccumulator();
    UDF1<Long, Long> counted =
        id -> {
          within.add(1);
          return id;
        };
    spark().udf().register("counted", counted, DataTypes.LongType);

    for (String column : List.of("id + 1", "counted(id)")) {
      ForcedReplay.failing(
          task -> ForcedReplay.Failure.AFTER_FIRST_BATCH,
          () ->
              LocalSpark.with(
                  Map.of("spark.bellows.fallback", "operator"),
                  () -> {
                    Dataset<Row> rows = spark().sql("SELECT " + column + " FROM few WHERE k < 9");
                    rows.foreach((ForeachFunction<Row>) row -> above.add(1));
                    return rows;
                  }));
    }

    assertThat(above.value()).isEqualTo(80);
    assertThat(within.value()).isEqualTo(40);
  }

  private static void failingLate(QueryAssert query) {
    ForcedReplay.failing(
        task -> ForcedReplay.Failure.AFTER_FIRST_BATCH,
        () -> {
          query.with("spark.bellows.fallback", "operator").onlyIn(STAGED).isReplayed();
          return query;
        });
  }

  /** The rows of a task that buffers count only if it ends well. */
  private static void gaveRowsAndReplayed(SparkPlan plan) {
    assertThat(PlanReport.allNodes(plan))
        .filteredOn(NativeExec.class::isInstance)
        .map(FragmentMetrics::of)
        .anyMatch(metrics -> metrics.replays().value() == 1 && metrics.rows().value() > 30_000);
  }
}
