package dev.bellows;

import static dev.bellows.LocalSpark.spark;
import static dev.bellows.LocalSpark.table;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.bellows.replay.ForcedReplay;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.expressions.Aggregator;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Statistical aggregates, whose buffers pass between the engine's tasks and Spark's. */
class AggregatesTest {
  private static final String PERCENTILES =
      """
      median(i), percentile(l, 0.9), percentile(d, array(0.95, 0, 0.3, 1)), percentile(f, 0.41),
      percentile(price, 0.33), percentile(wide, 0.6), percentile(i, 0.5, id % 3), median(span),
      percentile(i, array()), percentile(odd, array(0, 0.2, 0.5, 0.7, 1)),
      percentile_cont(0.3) WITHIN GROUP (ORDER BY d DESC), median(i) FILTER (WHERE id % 2 = 0),
      percentile_disc(0.25) WITHIN GROUP (ORDER BY i), percentile_disc(0) WITHIN GROUP (ORDER BY l DESC)
      """;
  private static final String ESTIMATES =
      """
      approx_count_distinct(i), approx_count_distinct(l, 0.3), approx_count_distinct(s),
      approx_count_distinct(odd, 0.2), approx_count_distinct(f, 0.2), approx_count_distinct(price, 0.2),
      approx_count_distinct(wide, 0.2), approx_count_distinct(struct(i, odd), 0.2),
      approx_count_distinct(day, 0.2) FILTER (WHERE id % 3 = 0), approx_count_distinct(i > 5, 0.2)
      """;
  private static final String QUANTILES =
      """
      percentile_approx(i, 0.5), percentile_approx(d, array(0.9, 0.00001, 0.25, 1)),
      percentile_approx(price, 0.3), percentile_approx(day, 0.7), percentile_approx(f, 0.1),
      percentile_approx(l, 0.5) FILTER (WHERE id % 2 = 0), percentile_approx(span, 0.5)
      """;
  private static final String MOMENTS =
      rounded(
          "stddev(d)",
          "var_pop(d + 1e9)",
          "skewness(d)",
          "kurtosis(d)",
          "skewness(i + 1e9)",
          "kurtosis(i + 1e9) FILTER (WHERE id % 3 > 0)",
          "covar_samp(d, i)",
          "covar_pop(i, id)",
          "regr_sxy(d, i)",
          "regr_sxx(d, i)",
          "regr_syy(d, i)",
          "regr_r2(d, i)",
          "regr_slope(d, i)",
          "regr_intercept(d, i)",
          "regr_avgx(d, i)");

  @BeforeAll
  static void writeTables() {
    // The groups have from one row to hundreds. One has only nulls, and one equal values.
    table(
        "measured",
        """
        SELECT id, g, i, bigint(i) * 3000000007 l, i / 7D d, float(i / 3) f,
          CAST(i / 4 AS DECIMAL(9, 2)) price, CAST(i * 1e17BD / 3 AS DECIMAL(30, 3)) wide,
          if(i % 5 = 0, 'é', 'a text that is not inlined ') || i s, date_add(DATE'2024-02-28', i) day,
          make_dt_interval(0, 0, i) span,
          element_at(array(-0D, -0D, 1D, double('NaN'), double('inf'), double('-inf'), -2.5D),
            int(pmod(i, g % 7 + 1)) + 1) odd
        FROM (SELECT id, g, CASE WHEN g = 4 OR id % 11 = 5 THEN NULL WHEN g = 6 THEN 3
            ELSE int(hash(id) % (3 * g * g + 2)) END i
          FROM (SELECT id, if(id < 3, int(id), 3 + int(log2(1 + pmod(hash(id, 1), 2000)))) g
            FROM range(0, 3000, 1, 4)))
        """);
  }

  @Test
  void percentilesAreExact() {
    isNativeAndMergesWithSparks("SELECT g, count(*), " + PERCENTILES + " FROM measured GROUP BY g");
  }

  @Test
  void aPercentileAmongBothZerosHasSparksSign() {
    assertThatQuery(
            "SELECT g, percentile(if(id % 3 = 0, 0D, odd), array(0, 0.3, 0.6)) FROM measured"
                + " WHERE g IN (7, 8) GROUP BY g")
        .isNative();
  }

  @Test
  void aNegativeFrequencyIsSparksError() {
    assertThatQuery("SELECT percentile(id, 0.5, i) FROM measured")
        .agrees(outcome -> assertThat(outcome.error()).isNotEmpty());
  }

  @Test
  void estimatesOfDistinctValuesAreSparks() {
    isNativeAndMergesWithSparks("SELECT g, " + ESTIMATES + " FROM measured GROUP BY g");
  }

  @Test
  void estimatesOfNestedValuesAreSparks() {
    assertThatQuery(
            """
            SELECT g, approx_count_distinct(array(struct(span, s), NULL), 0.2),
              approx_count_distinct(map(id % 9, array(wide, price)), 0.2),
              approx_count_distinct(if(i > 3, struct(NULL, f, binary(s)), NULL), 0.2),
              approx_count_distinct(array(), 0.2), approx_count_distinct(NULL, 0.2)
            FROM measured GROUP BY g
            """)
        .isNative();
  }

  @Test
  void estimatesAreSparksFromEmptyToFullSketches() {
    table("sizes", "SELECT id, int(log2(id + 1) * 3) g FROM range(0, 100000, 1, 3)");
    assertThatQuery(
            "SELECT g, approx_count_distinct(id), approx_count_distinct(id, 0.39),"
                + " approx_count_distinct(id, 0.03) FROM sizes GROUP BY g")
        .isNative();
  }

  @Test
  void approximatePercentilesAreSparks() {
    isNativeAndMergesWithSparks("SELECT g, " + QUANTILES + " FROM measured GROUP BY g");
  }

  @Test
  void approximatePercentilesAreSparksBeyondTheirExactRange() {
    table("long_runs", "SELECT id % 2 g, hash(id) / 7D d FROM range(0, 460000, 1, 2)");
    isNativeAndMergesWithSparks(
        "SELECT g, percentile_approx(d, array(0.5, 0.01, 0.999)), percentile_approx(d, 0.3, 7),"
            + " percentile_approx(int(d) % 50, 0.6, 100) FROM long_runs GROUP BY g");
  }

  @Test
  void modesAreSparks() {
    // No two values tie.
    isNativeAndMergesWithSparks(
        "SELECT g % 2, mode(g), mode(string(g)), mode(g * 1.5D), mode(g * 1e30BD), mode(g > 11),"
            + " mode(if(g > 9, -0D, 0D)), mode(if(g > 9, double('NaN'), 1D)), mode(nullif(g, g))"
            + " FROM measured GROUP BY 1");
  }

  @Test
  void aTieOfModesGoesAsInSparksHashTable() {
    assertThatQuery(
            "SELECT id % 1500, mode(id > 1499), mode(g) FROM measured WHERE id % 100 = 0 GROUP BY 1")
        .isNative();
  }

  @Test
  void aTieOfModesGoesByTheStatedOrder() {
    assumeFalse(LocalSpark.isSpark3());
    isNativeAndMergesWithSparks(
        "SELECT g, mode(i, true), mode(s, true), mode(wide, true), mode(day, true), mode(price, true),"
            + " mode() WITHIN GROUP (ORDER BY f DESC) FROM measured GROUP BY g");
  }

  @Test
  void momentsAreSparks() {
    isNativeAndMergesWithSparks(
        "SELECT g, %s, %s FROM measured GROUP BY g"
            .formatted(MOMENTS, rounded("corr(d, id) FILTER (WHERE g <> 6 AND g > 3)")));
  }

  @Test
  void equalValuesHaveNoSpreadAtAll() {
    // Spark's own merge of several files' buffers can leave a trace.
    table("constant", spark().sql("SELECT g, d, g * 0.1D c FROM measured").coalesce(1));
    String sql =
        "SELECT g, variance(c), skewness(c), kurtosis(c), covar_pop(c, d), covar_samp(d, c),"
            + " regr_slope(d, c), regr_sxy(c, d), regr_r2(d, c)%s"
            + " FROM constant GROUP BY g";
    assertThatQuery(sql.formatted("")).isNative();
    Supplier<Long> spread =
        () ->
            spark()
                .sql(
                    "SELECT g FROM measured GROUP BY g"
                        + " HAVING covar_pop(g * 0.1D, d) <> 0 OR skewness(g * 0.1D) IS NOT NULL")
                .count();
    assertThat(LocalSpark.with(STAGED, spread)).isZero();
    assertThatQuery(sql.formatted(", corr(c, d)")).ansi(false).isNative();
    assertThatQuery(sql.formatted(", corr(c, d)")).failsWith("DIVIDE_BY_ZERO");
  }

  @Test
  void valuesThatAreNotFiniteGiveNaN() {
    String calls =
        rounded(
            "stddev(odd)",
            "skewness(odd)",
            "kurtosis(odd)",
            "covar_pop(odd, d)",
            "regr_slope(odd, d)",
            "regr_intercept(d, odd)");
    isNativeAndMergesWithSparks("SELECT g, " + calls + " FROM measured GROUP BY g");
  }

  @Test
  void momentsThatOverflowAreLeftToSpark() {
    assertThatQuery("SELECT variance(g * 1e200), kurtosis(g * 1e90) FROM measured WHERE g = 9")
        .isReplayed();
  }

  @Test
  void aSumThatOverflowsIsNull() {
    isNativeAndMergesWithSparks(
        "SELECT g, try_sum(i), try_sum(l), try_sum(abs(l) * 1000000), try_sum(-abs(l) * 1000000),"
            + " try_sum(price), try_avg(price), try_sum(span), sum(span), try_avg(i)"
            + " FROM measured GROUP BY g");
  }

  @Test
  void aSumThatOverflowsOnlyOnTheWayIsLeftToSpark() {
    table("swings", "SELECT if(id < 2, 1, -1) * 9000000000000000000 n FROM range(0, 4, 1, 1)");
    assertThatQuery("SELECT try_sum(n) FROM swings").isReplayed();
  }

  @Test
  void listaggSortsAndJoins() {
    assumeFalse(LocalSpark.isSpark3());
    isNativeAndMergesWithSparks(
        """
        SELECT g, listagg(s, ', ') WITHIN GROUP (ORDER BY s DESC), length(listagg(s)),
          listagg(s, '→') WITHIN GROUP (ORDER BY odd DESC NULLS FIRST, wide, id),
          string_agg(string(id), NULL) WITHIN GROUP (ORDER BY s NULLS LAST, id DESC),
          listagg(binary(s), X'00FF') WITHIN GROUP (ORDER BY id) FILTER (WHERE id % 2 = 0)
        FROM measured GROUP BY g
        """);
    assertThatQuery(
            "SELECT g, listagg(DISTINCT s, ' ') WITHIN GROUP (ORDER BY s) FROM measured GROUP BY g")
        .isNative();
    assertThatQuery("SELECT listagg(s), median(i) FROM (SELECT * FROM measured ORDER BY id DESC)")
        .isNative();
  }

  @Test
  void noRowsGiveWhatTheyGiveInSpark() {
    assertThatQuery(
            "SELECT count(*), sum(i), collect_list(d), try_sum(l), median(d), mode(s),"
                + " approx_count_distinct(s), corr(d, i), kurtosis(d), max_by(s, i)"
                + " FROM measured WHERE id % 7 = 8")
        .isNative();
    assertThatQuery("SELECT percentile_approx(d, 0.5) FROM measured WHERE id % 7 = 8").isNative();
  }

  @Test
  void buffersPassThroughADistinctAggregate() {
    String calls =
        "count(DISTINCT i), median(DISTINCT i), median(d), approx_count_distinct(s, 0.2), try_sum(l), "
            + rounded("skewness(id)", "covar_pop(d, id)");
    isNativeAndMergesWithSparks("SELECT g, " + calls + " FROM measured GROUP BY g");
    assertThatQuery(
            "SELECT g, count(DISTINCT s), percentile_approx(d, 0.5), "
                + calls
                + " FROM measured GROUP BY g")
        .isNative();
  }

  @Test
  void aggregatesAboveAJoinAreSparks() {
    table("sizes_of_groups", "SELECT int(id) g, id % 3 size FROM range(0, 20, 1, 1)");
    String sql = "SELECT size, %s FROM measured JOIN sizes_of_groups USING (g) GROUP BY size";
    assertThatQuery(sql.formatted(rounded("stddev(d)", "corr(d, id)", "kurtosis(d)"))).isNative();
    assertThatQuery(
            sql.formatted("median(d), approx_count_distinct(s), count(*)")
                + " HAVING median(i) < 99")
        .isNative();
  }

  @Test
  void anotherAggregateLeavesTheJoinBeneathItInTheEngine() {
    spark().udf().register("longest", functions.udaf(new Longest(), Encoders.STRING()));
    String sql = "SELECT a.g, %s FROM measured a JOIN measured b ON a.id = b.id + 1 GROUP BY a.g";
    assertThatQuery(sql.formatted("longest(b.s)")).isPartlyNative("the aggregate longest");
    assertThatQuery(sql.formatted("hll_sketch_estimate(hll_sketch_agg(b.g))"))
        .succeeds(
            outcome -> {
              assertThat(outcome.explained()).contains("the aggregate hll_sketch_agg");
              assertThat(outcome.report().fragments()).isPositive();
              assertThat(outcome.report().fallbacks().toString()).doesNotContain("Join", "Scan");
            });
  }

  /** A user's aggregate. */
  public static final class Longest extends Aggregator<String, Integer, Integer> {
    private static final long serialVersionUID = 1L;

    @Override
    public Integer zero() {
      return 0;
    }

    @Override
    public Integer reduce(Integer longest, String text) {
      return text == null ? longest : Math.max(longest, text.length());
    }

    @Override
    public Integer merge(Integer one, Integer other) {
      return Math.max(one, other);
    }

    @Override
    public Integer finish(Integer longest) {
      return longest;
    }

    @Override
    public Encoder<Integer> bufferEncoder() {
      return Encoders.INT();
    }

    @Override
    public Encoder<Integer> outputEncoder() {
      return Encoders.INT();
    }
  }

  /** Leaves out the last digits, in which two plans may differ. */
  static String rounded(String... calls) {
    return Stream.of(calls)
        .map(call -> "float(round(" + call + " + 1.23e-7, 4)) + 0F")
        .collect(Collectors.joining(", "));
  }

  /** Every other task is replayed, so that each side merges buffers of both. */
  private static void isNativeAndMergesWithSparks(String sql) {
    assertThatQuery(sql).isNative();
    ForcedReplay.during(
        task -> task.partitionId() % 2 == 0,
        () -> {
          assertThatQuery(sql)
              .with("spark.sql.adaptive.coalescePartitions.enabled", false)
              .onlyIn(STAGED)
              .isReplayed();
          return sql;
        });
  }
}
