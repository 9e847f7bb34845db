package dev.bellows;

import static dev.bellows.LocalSpark.newFolder;
import static dev.bellows.LocalSpark.spark;
import static dev.bellows.LocalSpark.table;
import static dev.bellows.LocalSpark.view;
import static dev.bellows.QueryAssert.FUSED;
import static dev.bellows.QueryAssert.FUSED_WITHOUT_AQE;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Unions, grouping sets, joins without keys, partition pruning and the less simple aggregates. */
class CompoundQueryTest {
  @BeforeAll
  static void tables() {
    table(
        "east",
        "SELECT id, nullif(id % 6, 5) AS k, nullif(id % 4, 0) AS v, 's' || id % 3 AS s FROM range(0, 90, 1, 3)");
    table(
        "west",
        "SELECT id, nullif(id % 9, 2) AS k, id % 5 AS v, 's' || id % 4 AS s FROM range(70, 100, 1, 2)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT k, s FROM east UNION ALL SELECT v, 'west' FROM west UNION ALL SELECT count(*), NULL FROM west WHERE id < 0",
        "SELECT k, sum(v) FROM (TABLE east UNION ALL TABLE west) JOIN (SELECT id - 70 AS k FROM west) USING (k) GROUP BY k",
        "SELECT k, count(*) FROM (SELECT /*+ REPARTITION(4, k) */ k FROM east UNION ALL SELECT /*+ REPARTITION(4, k) */ k FROM west) GROUP BY k",
        "SELECT sum(n) FROM (SELECT count(*) AS n FROM east UNION ALL SELECT max(id) FROM west)"
      })
  void unite(String query) {
    assertThatQuery(query).isNative();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT k, s FROM east UNION SELECT k, s FROM west",
        "SELECT k, s FROM east INTERSECT SELECT k, s FROM west",
        "SELECT k, s FROM east EXCEPT SELECT k, s FROM west",
        "SELECT k, s, grouping(s), grouping_id(), sum(v) FROM east GROUP BY ROLLUP (k, s)",
        "SELECT k, s, v, count(DISTINCT id % 7) FROM east GROUP BY CUBE (k, s, v)",
        "SELECT k, count(DISTINCT v), count(DISTINCT s, v), avg(id), sum(DISTINCT id % 3) FILTER (WHERE v > 1) FROM east GROUP BY k",
        "SELECT k, round(stddev(v), 9), round(var_pop(id), 9), var_samp(k * 0.1D), bit_or(v), bit_xor(id), bit_and(v) FROM east GROUP BY k",
        "SELECT stddev(v), var_pop(v), first(v), count(k, v) FROM east WHERE id < 0",
        "SELECT id, first(s), last(v), any_value(v, true), first(id) FILTER (WHERE v > 1), round(stddev(v)) FROM east GROUP BY id",
        "SELECT id FROM east WHERE v = 1 OR EXISTS (SELECT 1 FROM west WHERE west.k = east.k AND west.v > east.v)",
        "SELECT id, k IN (SELECT v FROM west) FROM east",
        "SELECT east.id, west.id FROM east JOIN west ON east.k < west.v",
        "SELECT east.id, west.id FROM east LEFT JOIN west ON east.k > west.k + 2",
        "SELECT id FROM east ANTI JOIN west ON east.k > west.k + 2",
        "SELECT count(*) FROM east, west",
        "SELECT /*+ MERGE(west) */ count(*), sum(east.v) FROM east JOIN west USING (id) WHERE west.v > 9"
      })
  void runNatively(String query) {
    assertThatQuery(query).onlyIn(FUSED, STAGED).isNative();
  }

  @Test
  void keepTheOrderOfSortedBranches() {
    assertThatQuery(
            "(SELECT id FROM east ORDER BY id DESC) UNION ALL (SELECT id FROM west ORDER BY id)")
        .inOrder()
        .isNative();
  }

  @Test
  void takeTheFirstRowOfASortedInput() {
    assertThatQuery(
            "SELECT k, first(id), last(id) FROM (SELECT * FROM east ORDER BY id DESC) GROUP BY k")
        .onlyIn(FUSED, STAGED)
        .isNative();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT east.id, west.id FROM east FULL JOIN west ON east.k > west.k + 2",
        "SELECT /*+ SHUFFLE_REPLICATE_NL(east) */ east.id, west.id FROM east, west"
      })
  void joinAcrossPartitionsOnlyIfFused(String query) {
    assertThatQuery(query).onlyIn(FUSED).isNative();
    assertThatQuery(query).onlyIn(STAGED).isPartlyNative("unless it is fused");
  }

  @Test
  void readOnlyThePartitionsThatAJoinNeeds() throws IOException {
    Path folder = newFolder().resolve("sales");
    spark().table("east").write().partitionBy("k").parquet(folder.toString());
    view("sales", folder);
    table("days", "SELECT int(id) AS k, id % 3 AS kind FROM range(5)");
    // Reading this partition would fail, or be replayed.
    try (Stream<Path> files = Files.list(folder.resolve("k=2"))) {
      for (Path file : files.filter(name -> name.toString().endsWith(".parquet")).toList()) {
        Files.write(file, new byte[(int) Files.size(file)]);
      }
    }
    assertThatQuery("SELECT k, sum(v) FROM sales JOIN days USING (k) WHERE kind = 1 GROUP BY k")
        .isNative();
    assertThatQuery("SELECT count(*) FROM sales JOIN days USING (k) WHERE kind = 7")
        .onlyIn(FUSED, FUSED_WITHOUT_AQE)
        .succeeds(outcome -> assertThat(outcome.plan().toString()).contains("BellowsFused"));
  }
}
