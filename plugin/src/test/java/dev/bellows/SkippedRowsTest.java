package dev.bellows;

import static dev.bellows.LocalSpark.spark;
import static dev.bellows.LocalSpark.table;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellows.offload.PlanReport;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One row divides by zero, and Spark never gets to it. */
class SkippedRowsTest {
  @BeforeAll
  static void tables() {
    table("ratios", "SELECT id, id - 5 AS x, string(id) AS s FROM range(0, 10, 1, 1)");
    table("wanted", "SELECT 3L AS k, '3' AS t");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT y FROM (SELECT id, 10 / x AS y FROM ratios) JOIN wanted ON id < k",
        "SELECT /*+ BROADCAST(wanted) */ y FROM (SELECT s, 10 / x AS y FROM ratios) JOIN wanted ON soundex(s) = t",
        "SELECT y FROM (SELECT id, 10 / sum(x) AS y FROM ratios GROUP BY id) JOIN wanted ON id < k",
        "SELECT /*+ BROADCAST(wanted) */ IF(soundex(t) = s, y, 0) FROM (SELECT s, id - id + 3 AS j, 10 / x AS y FROM ratios) JOIN wanted ON j = k"
      })
  void neverFailsOnAValueThatSparkWouldNotCompute(String query) {
    assertThatQuery(query)
        .ansi(true)
        .onlyIn(QueryAssert.FUSED, QueryAssert.STAGED)
        .succeeds(outcome -> assertThat(outcome.report().fallbacks()).isEmpty());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT /*+ BROADCAST(wanted) */ y FROM (SELECT s, 10 / x AS y FROM ratios) JOIN wanted ON named_struct('a', s, 'b', 0D) = named_struct('a', t, 'b', 0D)",
        "SELECT /*+ BROADCAST(wanted) */ y FROM (SELECT s, elt(int(x * x), s) AS y FROM ratios) JOIN (SELECT string(k + 1) AS t FROM wanted) wanted ON named_struct('a', s, 'b', 0D) = named_struct('a', t, 'b', 0D)",
        "SELECT /*+ BROADCAST(wanted) */ y FROM (SELECT id, 10 / sum(x) AS y FROM ratios GROUP BY id) JOIN wanted ON array(double(id)) = array(double(k))",
        "SELECT /*+ BROADCAST(wanted) */ IF(rand(1) < id - 20, y, 0) FROM (SELECT id, id - id + 3 AS j, 10 / x AS y FROM ratios) JOIN wanted ON j = k"
      })
  void leavesOnSparkWhatItsCodeWouldNotCompute(String query) {
    assertThatQuery(query)
        .ansi(true)
        .isPartlyNative("a value that the Spark operator above it skips");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ratios", "(SELECT * FROM ratios ORDER BY id LIMIT 9)"})
  void aReplayGivesTheRowsBeforeItsError(String rows) {
    Dataset<Row> ratios = spark().sql("SELECT 10 / x FROM " + rows + " WHERE id >= 0");

    assertThat(ratios.javaRDD().take(2).toString()).isEqualTo("[[-2.0], [-2.5]]");
    assertThat(PlanReport.of(ratios.queryExecution().executedPlan()).fragments()).isPositive();
    assertThatThrownBy(() -> ratios.javaRDD().take(6)).hasMessageContaining("DIVIDE_BY_ZERO");
  }
}
