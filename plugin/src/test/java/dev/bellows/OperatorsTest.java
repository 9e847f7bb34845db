package dev.bellows;

import static dev.bellows.LocalSpark.spark;
import static dev.bellows.LocalSpark.table;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class OperatorsTest {
  @BeforeAll
  static void tables() {
    table(
        "big",
        """
        SELECT id, nullif(id % 50, 7) AS k, CAST(id % 9 AS INT) AS g, nullif(concat('é', id % 11), 'é3') AS s,
          IF(id % 9 = 4, NULL, CAST(id / 7 AS DECIMAL(12,2))) AS d, CAST(id % 100 / 8 AS DECIMAL(6,3)) AS small,
          element_at(array(0.0D, -0.0D, double('NaN'), 1.5D, NULL), CAST(id % 5 AS INT) + 1) AS f
        FROM range(0, 600, 1, 3)""");
    table(
        "few",
        "SELECT id, nullif(id * 3 % 60, 9) AS k, concat('é', id % 4) AS s FROM range(0, 45, 1, 2)");
    table("none", "SELECT * FROM big WHERE id < 0");
  }

  static Stream<String> joins() {
    // Each side is once the smaller, which decides the side that the engine builds.
    return Stream.of("INNER", "LEFT", "RIGHT", "FULL", "LEFT SEMI", "LEFT ANTI")
        .flatMap(
            type ->
                Stream.of(
                        "SELECT /*+ MERGE(b) */ * FROM big a %s JOIN few b ON a.k = b.k AND a.id > b.id * 9",
                        "SELECT /*+ SHUFFLE_HASH(b) */ * FROM few a %s JOIN big b ON a.k <=> b.k AND a.id < 30 AND a.id <> b.id",
                        "SELECT * FROM few a %s JOIN big b ON a.s = b.s AND a.k = b.g AND (a.id > 3 OR a.id IS NULL)")
                    .map(query -> query.formatted(type)));
  }

  @ParameterizedTest
  @MethodSource
  void joins(String query) {
    assertThatQuery(query).isNative();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT g, count(*), count(d), sum(d), avg(d), min(s), max(s), sum(k), avg(k) FROM big GROUP BY g",
        "SELECT sum(small), avg(small), min(d), max(f), count(NULLIF(1, 1)) FROM big",
        "SELECT count(*), sum(d), avg(d), avg(k), max(s) FROM none",
        "SELECT f, s, count(*) FROM big GROUP BY f, s",
        "SELECT g, count(DISTINCT k), sum(d), avg(d) FROM big GROUP BY g",
        "SELECT sum(DISTINCT d), count(*) FROM big",
        "SELECT g, sum(d) FILTER (WHERE k > 20), count(*) FILTER (WHERE s IS NULL) FROM big GROUP BY g",
        "SELECT DISTINCT g % 2, s FROM big",
        "SELECT g FROM big GROUP BY g HAVING sum(d) > 2800",
        "SELECT 1 FROM (SELECT count(*) FROM big)",
        "SELECT count(*) FROM (SELECT * FROM big LIMIT 17)",
        "SELECT count(*) FROM big a JOIN big b ON a.f = b.f",
        "SELECT a.g, count(*) FROM big a JOIN big b ON a.id = b.k JOIN big c ON b.id = c.k GROUP BY a.g",
        "SELECT a.id FROM big a LEFT JOIN none b ON a.id = b.id WHERE b.k IS NULL",
        "SELECT id FROM big WHERE k NOT IN (SELECT k FROM few WHERE k IS NOT NULL)",
        "SELECT id FROM big WHERE s NOT IN (SELECT s FROM few)",
        "SELECT id FROM big WHERE k NOT IN (SELECT k FROM none)",
        "SELECT id FROM big WHERE d > (SELECT avg(d) FROM big) AND k < (SELECT max(k) FROM few)",
        "SELECT id, (SELECT max(s) FROM none) FROM few",
        "SELECT id FROM big a WHERE d > (SELECT avg(d) FROM big b WHERE a.g = b.g)"
      })
  void aggregatesAndSubqueries(String query) {
    assertThatQuery(query).isNative();
  }

  @Test
  @Tag("from-4.0") // Before, a plan that AQE finds empty forgets the stages that ran.
  void groupsNoRows() {
    assertThatQuery("SELECT g, sum(d) FROM none GROUP BY g").isNative();
  }

  @Test
  void notInIsEmptyWhenTheListHoldsNull() {
    // AQE answers this from the broadcast alone.
    assertThatQuery("SELECT id FROM big WHERE k NOT IN (SELECT k FROM few)")
        .onlyIn(QueryAssert.FUSED, QueryAssert.STAGED_WITHOUT_AQE)
        .isNative();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM big ORDER BY f DESC NULLS FIRST, s NULLS LAST, id",
        "SELECT id FROM big ORDER BY d * 2 DESC, id",
        "SELECT id, s FROM big ORDER BY k, id LIMIT 13",
        "SELECT id FROM big ORDER BY s DESC, id LIMIT 6 OFFSET 597",
        "SELECT id FROM big ORDER BY id OFFSET 590",
        "SELECT * FROM (SELECT id FROM big ORDER BY id DESC LIMIT 20 OFFSET 5) WHERE id % 2 = 0",
        "SELECT g, sum(d) AS total FROM big GROUP BY g ORDER BY total DESC LIMIT 4",
        "SELECT id FROM big"
      })
  void sortsAndLimits(String query) {
    assertThatQuery(query).inOrder().isNative();
  }

  @Test
  void keepsTheOrderOfALargeFusedResult() {
    table("many", "SELECT hash(id) AS h, id FROM range(0, 300000, 1, 2)");
    assertThatQuery("SELECT * FROM many ORDER BY h, id")
        .onlyIn(QueryAssert.FUSED)
        .inOrder()
        .isNative();
    assertThat(spark().sql("SELECT * FROM many ORDER BY h").rdd().getNumPartitions()).isEqualTo(2);
  }

  @Test
  void sortsForAWindowThatCountsOnTheOrderOfAMergeJoin() {
    assertThatQuery(
            """
            SELECT /*+ MERGE(b) */ a.k, hex(count_min_sketch(a.k, 0.5D, 0.5D, 1) OVER (PARTITION BY a.k))
            FROM big a JOIN few b ON a.k = b.k""")
        .isPartlyNative("Window: the engine does not support the aggregate count_min_sketch");
  }

  @Test
  void keepsALocalSortThatSparkDropsAfterAMergeJoin() {
    assertThatQuery("SELECT /*+ MERGE(b) */ a.k FROM big a JOIN few b ON a.k = b.k SORT BY a.k")
        .with("spark.sql.shuffle.partitions", 1)
        .inOrder()
        .isNative();
  }

  @Test
  void reusesAnExchangeOnlyForEqualFragments() {
    String sums = "(SELECT k, sum(%s) AS v FROM big GROUP BY k)";
    String query = "SELECT /*+ MERGE(b) */ * FROM " + sums + " a JOIN " + sums + " b ON a.k = b.k";
    assertThatQuery(query.formatted("id", "id"))
        .onlyIn(QueryAssert.STAGED, QueryAssert.STAGED_WITHOUT_AQE)
        .succeeds(outcome -> assertThat(outcome.plan().toString()).contains("ReusedExchange"));
    assertThatQuery(query.formatted("id + 1", "id + 2")).isNative();
  }

  @Test
  void splitsASkewedJoin() {
    table("skewed", "SELECT IF(id % 10 = 0, id, 3) AS k, hash(id) AS v FROM range(0, 20000, 1, 4)");
    assertThatQuery("SELECT /*+ MERGE(b) */ a.v, b.id FROM skewed a JOIN few b ON a.k = b.k")
        .with("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", 1000)
        .with("spark.sql.adaptive.advisoryPartitionSizeInBytes", 1000)
        .with("spark.sql.files.maxPartitionBytes", 40_000)
        .onlyIn(QueryAssert.STAGED)
        .succeeds(
            outcome -> {
              assertThat(outcome.plan().toString()).contains("skewed");
              assertThat(outcome.explained()).contains("skew=true");
              assertThat(outcome.report().isFullyNative()).isTrue();
            });
  }

  @Test
  void takesRowsFromSparksShuffle() {
    assertThatQuery("SELECT /*+ MERGE(r) */ s, r.id FROM big JOIN range(40) r ON k = r.id")
        .succeeds(
            outcome -> {
              assertThat(outcome.report().fallbacks()).noneMatch(line -> line.contains("Join"));
              assertThat(outcome.report().replays()).isZero();
            });
  }
}
