package dev.bellows;

import static dev.bellows.LocalSpark.spark;
import static dev.bellows.LocalSpark.table;
import static dev.bellows.QueryAssert.FUSED;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.assertThatQuery;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.exchange.NativeExec;
import dev.bellows.offload.PlanReport;
import dev.bellows.task.FragmentMetrics;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.LongAccumulator;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Expressions that Spark's code computes within a fragment, and the types that only it knows. */
class CallbackTest {
  @BeforeAll
  static void tables() {
    table(
        "notes",
        """
        SELECT id, id % 7 AS k, tinyint(id % 100 - 50) AS y, smallint(id) AS h, float(id / 3) AS f, id / 7 AS d, id % 2 = 0 AS z,
          CAST(id * -1.37 AS DECIMAL(9,2)) AS m, CAST(id * -1.37e20BD AS DECIMAL(38,10)) AS wide,
          CASE id % 4 WHEN 0 THEN string(id) WHEN 1 THEN 'Straße é😀 and a longer tail ' || id WHEN 2 THEN '' END AS s,
          binary(int(-id) || 'x') AS x, date_add(DATE'1999-12-25', int(id)) AS day, timestamp_seconds(id * 9973) AS ts
        FROM range(0, 5000, 1, 2)""");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "regexp_replace(s, '[0-9]+', '#'), s RLIKE '^S', soundex(s), lpad(s, 12, '.'), lpad(s, 13, '.'), upper(s), lower(s)",
        "~y, ~h, ~int(id), ~id, try_add(f, f), exp(d / 100), isnan(f), boolean(y), try_cast(s AS INT), hash(z, y, h, f, d, m, wide)",
        "bround(m, 1), round(wide, -3), wide * CAST(d AS DECIMAL(20,10)), ceil(m), string(wide), string(d)",
        "hex(x), unhex(md5(x)), last_day(day), date_trunc('DAY', ts), date_format(ts, 'yyyy-MM-dd HH'), date(ts), hour(ts)",
        "split(s, ' ')[0], get_json_object(to_json(struct(s, m)), '$.s'), aggregate(sequence(0, k), 0L, (a, b) -> a + b * id)",
        "struct(s, wide) AS a, array(m, NULL), map(id, array(struct(s))), soundex(s)",
        "day - DATE'2000-01-01', make_ym_interval(1, int(k)), make_interval(0, 1, 0, int(k)), NULL, IF(z, array(1), NULL)"
      })
  void givesSparksValues(String columns) {
    assertThatQuery("SELECT id, soundex(s) AS code, " + columns + " FROM notes")
        .onlyIn(STAGED)
        .succeeds(
            outcome -> {
              assertThat(outcome.report().isFullyNative()).as(outcome.explained()).isTrue();
              assertThat(outcome.explained())
                  .contains("Calls Spark's code: the engine does not support");
            });
  }

  @Test
  @Tag("from-4.1") // Spark 4.0 cannot compute COLLATE by itself, so there it stays on Spark.
  void givesVariantsAndCollatedText() {
    givesSparksValues("parse_json(string(id)), s COLLATE UTF8_LCASE");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT soundex(s), max(reverse(s)), count(*) FROM notes GROUP BY 1",
        "SELECT count(*) FROM notes a JOIN notes b ON md5(a.s) = md5(b.s) AND levenshtein(a.x, b.x) < 1 AND a.id % 4 = 1",
        "SELECT id FROM notes WHERE length(s) BETWEEN 1 AND 4 AND CAST(s AS INT) > 4000",
        "SELECT id FROM notes WHERE s RLIKE '^[0-9]+$' AND CAST(s AS INT) > 4000",
        "SELECT sum(IF(id % 4 = 0, CAST(s AS INT), 0)), sum(coalesce(id, CAST(s AS INT))) FROM notes",
        "SELECT /*+ MERGE(b) */ a.id, b.pair FROM notes a JOIN (SELECT id, struct(s, array(m)) AS pair FROM notes ORDER BY id LIMIT 99) b USING (id)",
        "SELECT /*+ BROADCAST(b) */ a.id, b.pair FROM notes a JOIN (SELECT id, struct(s, array(m)) AS pair FROM notes WHERE id < 99) b USING (id)",
        "SELECT id, lag(array(s)) OVER (PARTITION BY k ORDER BY id)[0] FROM notes",
        "SELECT day - DATE'2000-01-01' AS span, count(*) FROM notes GROUP BY span ORDER BY span",
        "SELECT (SELECT min(s) FROM notes), (SELECT max(m) FROM notes), id FROM notes WHERE id < 3"
      })
  void workWithinAnyOperator(String query) {
    assertThatQuery(query).onlyIn(FUSED, STAGED).isNative();
  }

  @Test
  void getTheArgumentsThatKernelsAreFasterAt() {
    assertThatQuery("SELECT max(soundex(md5(x))) FROM notes")
        .onlyIn(STAGED)
        .succeeds(outcome -> assertThat(rows(outcome)).containsExactly(5000L, 5000L));
  }

  /** Where Spark's code would skip the argument or catch its error, it computes that too. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "soundex(IF(soundex(s) = 'S362', split(s, ' ')[2], ''))",
        "try_to_binary(split(s, ' ')[2], 'base64')",
        "levenshtein(string(unhex('FF' || md5(x))), 'a')"
      })
  void keepAnArgumentThatMayFail(String call) {
    assertThatQuery("SELECT count(" + call + ") FROM notes").onlyIn(STAGED).isNative();
  }

  @Test
  void computeARepeatedKernelOnce() {
    assertThatQuery("SELECT md5(x), md5(x) = 'a', length(md5(x)) FROM notes")
        .onlyIn(STAGED)
        .succeeds(outcome -> assertThat(rows(outcome)).containsExactly(5000L, 0L));
  }

  @Test
  void lookUpALongListInAnyPlace() {
    String numbers =
        IntStream.range(0, 3000).mapToObj(i -> String.valueOf(7 * i + 50)).collect(joining(", "));
    assertThatQuery("SELECT sum(IF(k > 2 AND id IN (%s), 1, 0)) FROM notes".formatted(numbers))
        .onlyIn(FUSED)
        .succeeds(outcome -> assertThat(rows(outcome)).containsExactly(2856L, 0L));
    assertThatQuery(
            "SELECT id FROM notes WHERE id IN (%s, NULL) AND string(id) NOT IN ('57', 'é')"
                .formatted(numbers))
        .onlyIn(STAGED)
        .isNative();
  }

  /** Those that kernels took, and those that Spark's code did. */
  private static List<Long> rows(QueryAssert.Outcome outcome) {
    List<FragmentMetrics> fragments =
        PlanReport.allNodes(outcome.plan()).stream()
            .filter(NativeExec.class::isInstance)
            .map(FragmentMetrics::of)
            .toList();
    return List.of(
        fragments.stream().mapToLong(metrics -> metrics.kernelRows().value()).sum(),
        fragments.stream().mapToLong(metrics -> metrics.callbackRows().value()).sum());
  }

  @Test
  void leaveComparingCarriedValuesToSpark() {
    assertThatQuery(
            "SELECT pair, count(*) FROM (SELECT /*+ REPARTITION(3, pair) */ struct(k, double(id)) AS pair FROM notes) GROUP BY pair")
        .isPartlyNative("comparing values of struct");
    assertThatQuery("SELECT /*+ REPARTITION(3) */ map(k, z) FROM notes")
        .onlyIn(STAGED)
        .isPartlyNative("its partitioning");
  }

  @Test
  void applySparksBloomFilterBeforeAShuffle() {
    assertThatQuery("SELECT count(*) FROM notes a JOIN notes b ON a.id = b.h WHERE b.k = 3")
        .with("spark.sql.autoBroadcastJoinThreshold", -1)
        .with("spark.sql.optimizer.runtime.bloomFilter.applicationSideScanSizeThreshold", 1)
        .onlyIn(STAGED)
        .isPartlyNative(
            "Calls Spark's code: the engine does not support the function might_contain");
  }

  @Test
  void raiseSparksError() {
    assertThatQuery("SELECT sum(CAST(s AS INT)) FROM notes")
        .onlyIn(FUSED, STAGED)
        .failsWith("CAST_INVALID_INPUT");
  }

  @Test
  void replayTextThatIsNotUtf8() {
    assertThatQuery("SELECT hex(max(string(unhex('FF' || md5(x))))) FROM notes")
        .onlyIn(FUSED, STAGED)
        .isReplayed();
  }

  @Test
  void runAUdfAsItsTaskWould() {
    LongAccumulator calls = spark().sparkContext().longAccumulator();
    StringBuilder notThreadSafe = new StringBuilder();
    UDF1<Long, String> label =
        id -> {
          calls.add(1);
          notThreadSafe.setLength(0);
          return notThreadSafe.append(id % 3).append(TaskContext.get() != null).toString();
        };
    spark().udf().register("label", label, DataTypes.StringType);
    assertThatQuery("SELECT label(id), count(*) FROM notes GROUP BY 1")
        .onlyIn(FUSED, STAGED)
        .isNative();
    assertThat(calls.value())
        .as("one call for each row, in each of three runs")
        .isEqualTo(3 * 5000);
  }
}
