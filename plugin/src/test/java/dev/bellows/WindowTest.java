package dev.bellows;

import static dev.bellows.LocalSpark.table;
import static dev.bellows.QueryAssert.FUSED;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.assertThatQuery;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WindowTest {
  @BeforeAll
  static void tables() {
    table(
        "ticks",
        """
        SELECT id, nullif(id % 5, 4) AS k, nullif(int(id * 7 % 23), 3) AS t, nullif(id * 13 % 17, 5) AS v,
          CAST(id * 1.37 AS DECIMAL(9,2)) AS m, CAST(id * 1.37 AS DECIMAL(24,4)) AS wide,
          IF(id % 3 = 0, NULL, 'text number ' || id) AS s, date_add(DATE'2024-02-20', int(id % 20)) AS day
        FROM range(0, 200, 1, 3)""");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "row_number() OVER w, ntile(7) OVER w, lag(s) OVER w, lead(v, 2, id) OVER w, lag(v, -1, 9) OVER w, lead(v, 0) OVER w",
        "lag(s, 2) IGNORE NULLS OVER w, lead(s, 1, 'none') IGNORE NULLS OVER w, nth_value(s, 3) OVER w, nth_value(s, 2) IGNORE NULLS OVER w",
        "first(s) OVER w, last(s) OVER w, first(s) IGNORE NULLS OVER w, last(s) IGNORE NULLS OVER w",
        "rank() OVER ties, dense_rank() OVER ties, percent_rank() OVER ties, cume_dist() OVER ties, sum(v) OVER ties, count(*) OVER ties",
        "sum(m) OVER w, avg(m) OVER w, sum(wide) OVER w, avg(wide) OVER w, avg(v) OVER w, min(s) OVER w, round(stddev(v) OVER w, 6)",
        "sum(v) OVER (), max(m) OVER (PARTITION BY k), count(s) OVER (PARTITION BY k, t % 2), rank() OVER (ORDER BY t)"
      })
  void computesEachFunction(String columns) {
    assertThatQuery(
            "SELECT id, "
                + columns
                + " FROM ticks WINDOW w AS (PARTITION BY k ORDER BY t, id), ties AS (PARTITION BY k ORDER BY t DESC NULLS FIRST)")
        .onlyIn(FUSED, STAGED)
        .isNative();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"t, id ROWS", "t RANGE", "t DESC RANGE", "t NULLS LAST RANGE", "day RANGE"})
  void takesEachFrame(String orderAndUnit) {
    String columns =
        Stream.of(
                "UNBOUNDED PRECEDING AND 2 PRECEDING",
                "3 PRECEDING AND 1 PRECEDING",
                "2 PRECEDING AND CURRENT ROW",
                "CURRENT ROW AND CURRENT ROW",
                "1 PRECEDING AND 4 FOLLOWING",
                "2 FOLLOWING AND 3 FOLLOWING",
                "1 FOLLOWING AND UNBOUNDED FOLLOWING",
                "UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING")
            .map(
                frame ->
                    "sum(v) OVER (PARTITION BY k ORDER BY %s BETWEEN %s)"
                        .formatted(orderAndUnit, frame))
            .collect(Collectors.joining(", "));
    assertThatQuery("SELECT id, " + columns + " FROM ticks").onlyIn(FUSED, STAGED).isNative();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "row_number() OVER (PARTITION BY k ORDER BY t, id)",
        "rank() OVER (PARTITION BY k ORDER BY t)",
        "dense_rank() OVER (ORDER BY t DESC)"
      })
  void keepsTheBestRowsOfEachGroup(String ranking) {
    assertThatQuery("SELECT * FROM (SELECT id, s, " + ranking + " AS r FROM ticks) WHERE r <= 3")
        .isNative();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "PARTITION BY k ORDER BY t DESC, id",
        "PARTITION BY s, k ORDER BY v NULLS LAST, wide DESC",
        "PARTITION BY zero ORDER BY odd DESC, s, id",
        "PARTITION BY odd, day ORDER BY zero, m"
      })
  void findsTheFirstRowOfEachGroup(String window) {
    table(
        "readings",
        """
        SELECT *, IF(id % 2 = 0, 0D, -0D) AS zero, array(-0D, double('nan'), 1D, NULL)[id % 4] AS odd, array(-0D, t) AS list
        FROM ticks""");
    assertThatQuery(
            "SELECT * FROM (SELECT *, row_number() OVER ("
                + window
                + ") AS r FROM readings) WHERE r = 1")
        .isNative();
  }

  @Test
  void takesTheEarliestOfTiedFirstRowsInStages() {
    table("tied", "SELECT id, id % 7 AS k, id % 2 AS t FROM range(0, 9000, 1, 1)");
    assertThatQuery(
            "SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY k ORDER BY t) AS r FROM tied) WHERE r < 2")
        .onlyIn(STAGED)
        .isNative();
  }

  @Test
  void leavesARangeThatOverflowsToSpark() {
    table("limits", "SELECT * FROM VALUES (2147483647), (2147483646), (0) AS t(i)");
    String query =
        "SELECT i, count(*) OVER (ORDER BY i RANGE BETWEEN CURRENT ROW AND 5 FOLLOWING) FROM limits";
    assertThatQuery(query).ansi(false).onlyIn(FUSED, STAGED).isReplayed();
    assertThatQuery(query).ansi(true).onlyIn(FUSED, STAGED).failsWith("ARITHMETIC_OVERFLOW");
  }

  @Test
  void leavesARangeOfIntervalsOnSpark() {
    assertThatQuery(
            "SELECT count(*) OVER (ORDER BY day RANGE INTERVAL 1 MONTH PRECEDING) FROM ticks")
        .onlyIn(STAGED)
        .isPartlyNative("a window frame with a bound of interval month");
  }
}
