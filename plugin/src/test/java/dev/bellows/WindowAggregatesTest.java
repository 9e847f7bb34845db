package dev.bellows;

import static dev.bellows.AggregatesTest.rounded;
import static dev.bellows.LocalSpark.table;
import static dev.bellows.QueryAssert.assertThatQuery;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Collections and statistics over windows. */
class WindowAggregatesTest {
  private static final String FRAMES =
      """
       FROM visits WINDOW whole AS (PARTITION BY g),
        sorted AS (PARTITION BY g ORDER BY id DESC ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING),
        running AS (PARTITION BY g ORDER BY id),
        so_far AS (PARTITION BY g ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING),
        sliding AS (PARTITION BY g ORDER BY id ROWS BETWEEN 40 PRECEDING AND 2 FOLLOWING),
        near AS (PARTITION BY g ORDER BY id RANGE BETWEEN 30 PRECEDING AND 5 PRECEDING),
        rest AS (PARTITION BY g ORDER BY id ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING)
      """;

  @BeforeAll
  static void writeTable() {
    table(
        "visits",
        """
        SELECT id, nullif(int(log2(id + 1)), 8) g, n, 'the page with number ' || n page, n * -0.5D d
        FROM (SELECT id, if(id % 7 = 1, NULL, hash(id) % 20) n FROM range(0, 1200, 1, 3))
        """);
  }

  @Test
  void listsKeepTheOrderOfTheirFrames() {
    assertThatQuery(
            """
            SELECT id, collect_list(d) OVER sorted, collect_list(page) OVER running,
              collect_list(n) OVER so_far, collect_list(struct(d, page)) OVER sliding,
              collect_list(array(d)) OVER near, collect_list(n) OVER rest, lag(n) OVER running,
              sort_array(collect_list(n) OVER whole)
            """
                + FRAMES)
        .isNative();
  }

  @Test
  void setsHaveTheOrderOfSparks() {
    assertThatQuery(
            """
            SELECT id, collect_set(page) OVER whole, collect_set(n) OVER running,
              collect_set(page) OVER so_far, collect_set(n * 1e30BD) OVER sliding,
              collect_set(n) OVER near, size(collect_set(n) OVER ())
            """
                + FRAMES)
        .isNative();
  }

  @Test
  void tiesAreBrokenOnce() {
    assertThatQuery(
            """
            SELECT count(*) FROM (
              SELECT id, row_number() OVER w place, collect_list(id) OVER w peers,
                collect_list(id) OVER (PARTITION BY g ORDER BY n
                  ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) every
              FROM visits WINDOW w AS (PARTITION BY g ORDER BY n))
            WHERE peers[place - 1] = id AND every[place - 1] = id
            """)
        .isNative();
  }

  @Test
  void aStatedOrderSurvives() {
    assertThatQuery(
            "SELECT id, collect_list(id) OVER (), median(n) OVER ()"
                + " FROM (SELECT * FROM visits WHERE id < 300 ORDER BY n, id)")
        .inOrder()
        .isNative();
  }

  @Test
  void statisticsAreSparks() {
    assertThatQuery(
            "SELECT id, median(d) OVER whole, percentile(n, 0.5) OVER sliding, sum(n) OVER whole,"
                + " approx_count_distinct(page) OVER whole, approx_count_distinct(n) OVER sliding,"
                + " percentile_approx(n, 0.3) OVER whole, mode(g) OVER whole, try_sum(id) OVER near, "
                + rounded(
                    "skewness(d) OVER whole",
                    "stddev(d) OVER running",
                    "covar_pop(d, id) OVER near",
                    "regr_slope(id, n) OVER sliding",
                    "regr_intercept(id, n) OVER whole",
                    "variance(if(n = 3, double('NaN'), d)) OVER near",
                    "covar_samp(g * 0.1D, d) OVER rest")
                + FRAMES)
        .isNative();
  }

  @Test
  void aCollectionTooLargeToRepeatIsLeftToSpark() {
    String sql = "SELECT id, size(collect_list(repeat(page, 20)) OVER %s)" + FRAMES;
    assertThatQuery(sql.formatted("whole")).isReplayed();
    assertThatQuery(sql.formatted("running")).isReplayed();
  }

  @Test
  void aShortFrameOfLongValuesIsLeftToSpark() {
    table("texts", "SELECT id, repeat('x', 4000) body FROM range(0, 40, 1, 1)");
    String sql = "SELECT id, hash(%s OVER (ORDER BY id ROWS %d PRECEDING)) FROM texts";
    for (String call : new String[] {"collect_list(body)", "mode(body)"}) {
      assertThatQuery(sql.formatted(call, 2)).onlyIn(QueryAssert.FUSED).isNative();
      assertThatQuery(sql.formatted(call, 30)).onlyIn(QueryAssert.FUSED).isReplayed();
    }
  }

  @Test
  void framesThatAreLargeOnlyTogetherAreLeftToSpark() {
    table("bodies", "SELECT id, repeat('x', 1000) body FROM range(0, 2040, 1, 1)");
    String call = "size(collect_list(body) OVER (ORDER BY id ROWS %d PRECEDING))";
    String one = "SELECT id, " + call.formatted(12);
    assertThatQuery(one + " FROM bodies").onlyIn(QueryAssert.FUSED).isNative();
    assertThatQuery(one + ", " + call.formatted(11) + " FROM bodies").isReplayed();
  }

  @Test
  void aLongMovingFrameOfPercentilesStaysOnSpark() {
    assertThatQuery("SELECT id, percentile(n, 0.5) OVER rest" + FRAMES)
        .staysOnSpark("percentile over a moving frame");
  }
}
