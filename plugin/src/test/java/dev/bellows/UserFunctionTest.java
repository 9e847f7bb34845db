package dev.bellows;

import static dev.bellows.LocalSpark.spark;
import static dev.bellows.LocalSpark.table;
import static dev.bellows.QueryAssert.FUSED;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.util.LongAccumulator;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A user's function is called as often as Spark calls it. */
class UserFunctionTest {

  private static LongAccumulator calls;

  @BeforeAll
  static void functions() {
    table(
        "items",
        "SELECT id, id % 5 AS k, CAST(id * 1e13 AS DECIMAL(18,0)) AS big FROM range(0, 10000, 1, 2)");
    LongAccumulator counter = spark().sparkContext().longAccumulator();
    calls = counter;
    spark()
        .udf()
        .register(
            "new_id", (UDF0<String>) () -> UUID.randomUUID().toString(), DataTypes.StringType);
    spark()
        .udf()
        .register(
            "tagged",
            (UDF1<Long, String>) any -> UUID.randomUUID().toString(),
            DataTypes.StringType);
    spark()
        .udf()
        .register(
            "counted",
            (UDF1<Long, Long>)
                value -> {
                  counter.add(1);
                  return value;
                },
            DataTypes.LongType);
  }

  @ParameterizedTest
  @ValueSource(strings = {"new_id()", "tagged(7L)", "tagged(k)", "upper(new_id())"})
  void eachRowGetsItsOwnValue(String call) {
    assertThatQuery("SELECT count(DISTINCT %s) FROM items".formatted(call)).isNative();
  }

  @Test
  void aValueIsMadeBeforeAJoinRepeatsItsRow() {
    assertThatQuery(
            "SELECT /*+ MERGE(b) */ count(DISTINCT tag) FROM items a JOIN (SELECT id, new_id() AS tag FROM items WHERE id < 5) b ON a.k = b.id")
        .isNative();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT max(counted(id)), max(big * big) FROM items",
        "SELECT round(avg(counted(id))), round(stddev(counted(id))) FROM items",
        "SELECT counted(id) % 7, counted(id) + 1 FROM items",
        "SELECT counted(k), counted(k) + 1 FROM (SELECT k FROM items GROUP BY k ORDER BY k LIMIT 5)",
        "SELECT sqrt(counted(7L)) FROM items",
        "SELECT IF(k = 0, counted(id) / 3, 0) FROM items",
        "SELECT count(*) FROM items WHERE counted(id) > 9000 OR k = 7",
        "SELECT count(*) FROM items WHERE nullif(k, 1) > 0 AND counted(id) > 9000",
        "SELECT count(*) FROM items WHERE md5(string(nullif(k, 1))) > '0' AND counted(id) > 9000",
        "SELECT nullif(k, 1) > 0 AND counted(id) > 9000 FROM items"
      })
  void anAccumulatorCountsSparksCalls(String query) {
    assertThatQuery(query).isNative();
    countsAsSpark(() -> spark().sql(query));
  }

  @Test
  void aDroppedAttemptCountsForNothing() {
    String overflows = "SELECT max(counted(id)), max(CAST(big AS DECIMAL(9,0))) FROM items";
    assertThatQuery(overflows).ansi(false).isReplayed();
    LocalSpark.with(
        Map.of("spark.sql.ansi.enabled", "false"),
        () -> countsAsSpark(() -> spark().sql(overflows)));
  }

  @Test
  void scanOnceCopiesNoCall() {
    String branch =
        "SELECT tag, upper(tag) AS loud FROM (SELECT tagged(k) AS tag FROM (SELECT k, count(*) FROM items WHERE id > %d GROUP BY k))";
    assertThatQuery(
            "SELECT upper(tag) = loud FROM ((%s) UNION ALL (%s) LIMIT 99)"
                .formatted(branch.formatted(9), branch.formatted(99)))
        .isNative();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void norDoesTheReadingOfItsSource(boolean cached) {
    LongAccumulator counter = calls;
    Supplier<Dataset<Row>> query =
        () ->
            spark()
                .createDataFrame(
                    spark()
                        .range(0, 100, 1, 2)
                        .toJavaRDD()
                        .map(
                            id -> {
                              counter.add(1);
                              return RowFactory.create(id * 1e30);
                            })
                        .persist(cached ? StorageLevel.MEMORY_ONLY() : StorageLevel.NONE()),
                    StructType.fromDDL("x DOUBLE"))
                .selectExpr("max(CAST(x AS DECIMAL(9,0)))");
    Map<String, String> settings =
        Map.of("spark.sql.ansi.enabled", "false", "spark.bellows.fallback", "operator");
    assertThat(LocalSpark.with(settings, () -> countsAsSpark(query))).isEqualTo(100);
  }

  @Test
  void norDoesTheSampleOfAnAdaptiveAggregate() {
    LocalSpark.with(
        Map.of("spark.bellows.optimizer.adaptiveAggregation.minRows", "100"),
        () ->
            countsAsSpark(
                () -> spark().sql("SELECT counted(id) AS key, count(*) FROM items GROUP BY key")));
  }

  @Test
  void tasksReportTheirInputRecords() {
    assertThatQuery("SELECT k, count(*) FROM items GROUP BY k")
        .succeeds(outcome -> assertThat(outcome.traffic().recordsRead()).isEqualTo(10_000));
  }

  private static long countsAsSpark(Supplier<Dataset<Row>> query) {
    long expected = count(LocalSpark.PLAIN, query);
    assertThat(count(FUSED, query)).as("calls, fused").isEqualTo(expected);
    assertThat(count(STAGED, query)).as("calls, in stages").isEqualTo(expected);
    return expected;
  }

  private static long count(Map<String, String> mode, Supplier<Dataset<Row>> query) {
    calls.reset();
    LocalSpark.with(mode, () -> query.get().collectAsList());
    return calls.value();
  }
}
