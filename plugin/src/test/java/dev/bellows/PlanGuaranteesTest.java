package dev.bellows;

import static dev.bellows.LocalSpark.spark;
import static dev.bellows.LocalSpark.table;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.replay.ForcedReplay;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.RelationalGroupedDataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Spark's plan gives, and so leaves out other work for: order, partitioning and schemas. */
class PlanGuaranteesTest {
  @BeforeAll
  static void tables() {
    table(
        "visits",
        "SELECT id % 4 AS user, int(id * 7919 % 30011) AS ts, string(id) AS page, id % 50 AS tie, float(-0.0D * (id % 2)) AS zero FROM range(0, 30000, 1, 2)");
    PartitionedTables.table(
        "sales",
        "SELECT id, int(id % 3) AS sold, int(id DIV 3 % 3) AS paid FROM range(0, 180, 1, 1)",
        "sold",
        "paid");
    PartitionedTables.table(
        "refunds", "SELECT id, int(id % 3) AS asked FROM range(0, 90, 1, 1)", "asked");
    Path days = LocalSpark.newFolder().resolve("days");
    spark()
        .sql("SELECT int(id) AS day, IF(id = 2, 'sale', 'plain') AS kind FROM range(0, 3, 1, 1)")
        .write()
        .json(days.toString());
    spark()
        .read()
        .schema("day INT, kind STRING")
        .json(days.toString())
        .createOrReplaceTempView("json_days");
    table("parquet_days", "SELECT * FROM json_days");
  }

  private static Dataset<Row> visits() {
    return spark().table("visits");
  }

  private static Dataset<Row> sortedVisits() {
    return visits().repartition(expr("user")).sortWithinPartitions("user", "ts");
  }

  @Test
  void firstAndLastFollowASortThatSparkRemoved() {
    assertThatQuery(
            () ->
                visits()
                    .repartition(expr("user"))
                    .dropDuplicates("user", "ts")
                    .sortWithinPartitions("user", "ts")
                    .groupBy("user")
                    .agg(expr("first(page)"), expr("last(page)")))
        .isNative();
    assertThatQuery(
            () ->
                visits()
                    .selectExpr("*", "lag(ts) OVER (PARTITION BY user ORDER BY ts) AS before")
                    .sortWithinPartitions("user", "ts")
                    .groupBy("user")
                    .agg(expr("hash(collect_list(before))"), expr("first(ts)"), expr("last(ts)")))
        .isNative();
  }

  @Test
  void anAggregateOnSparkFollowsItToo() {
    assertThatQuery(
            () ->
                visits()
                    .repartition(expr("user"))
                    .dropDuplicates("user", "ts")
                    .sortWithinPartitions("user", "ts")
                    .groupBy("user")
                    .agg(
                        expr("first(ts)"),
                        expr("last(ts)"),
                        expr("avg(make_dt_interval(0, 0, int(tie)))")))
        .isPartlyNative("the type interval");
  }

  @Test
  void theOrderOutlivesItsColumn() {
    assertThatQuery(
            () ->
                visits()
                    .repartition(1)
                    .groupBy("ts")
                    .agg(expr("max(page) AS page"))
                    .orderBy("ts")
                    .select("page"))
        .inOrder()
        .isNative();
    assertThatQuery(
            "SELECT max(page) FROM (SELECT * FROM visits LIMIT 50000) GROUP BY ts ORDER BY ts")
        .inOrder()
        .isNative();
    assertThatQuery(
            () ->
                visits()
                    .repartition(1)
                    .selectExpr("*", "sum(tie) OVER (ORDER BY ts) AS sum")
                    .orderBy("ts")
                    .selectExpr("explode(array(page, string(sum)))"))
        .inOrder()
        .isNative();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "first(ts) OVER (PARTITION BY user), last(ts) OVER (PARTITION BY user)",
        "sum(ts) OVER (PARTITION BY user ROWS BETWEEN 2 PRECEDING AND CURRENT ROW)",
        "row_number() OVER (PARTITION BY user ORDER BY user), nth_value(ts, 3) OVER (PARTITION BY user ORDER BY user)"
      })
  void aWindowFollowsTheUsersSort(String calls) {
    assertThatQuery(() -> sortedVisits().selectExpr("page", "struct(" + calls + ")")).isNative();
  }

  @Test
  void groupingSetsFollowTheUsersSort() {
    assertThatQuery(
            () ->
                visits()
                    .repartition(1)
                    .sortWithinPartitions("ts")
                    .rollup("tie")
                    .agg(expr("first(page)"), expr("last(ts)")))
        .isNative();
  }

  @Test
  void aSortedCacheKeepsItsOrder() {
    Dataset<Row> cached = sortedVisits().cache();
    cached.count();
    try {
      assertThatQuery(
              () ->
                  cached
                      .where("tie < 2 OR ts < 9000")
                      .groupBy("user")
                      .agg(expr("first(page)"), expr("last(page)"), expr("hash(collect_list(ts))")))
          .with("spark.bellows.fallback", "operator")
          .isPartlyNative("InMemory");
    } finally {
      cached.unpersist(true);
    }
  }

  @Test
  void aTieIsBrokenOnce() {
    assertThatQuery(
            () ->
                visits()
                    .selectExpr("*", "row_number() OVER (PARTITION BY user ORDER BY tie) AS place")
                    .groupBy("user")
                    .agg(expr("collect_list(place) = sequence(1, int(count(*)))")))
        .isNative();
    assertThatQuery(
            "SELECT count(*) FROM (SELECT place, count(place) OVER (PARTITION BY user ORDER BY tie ROWS UNBOUNDED PRECEDING) AS seen FROM (SELECT *, row_number() OVER (PARTITION BY user ORDER BY tie) AS place FROM visits)) WHERE place = seen")
        .isNative();
    assertThatQuery(
            () ->
                visits()
                    .orderBy("tie")
                    .groupBy("user")
                    .agg(
                        expr(
                            "transform(collect_list(ts), t -> string(t)) = collect_list(string(ts))")))
        .isNative();
  }

  @Test
  void aSortAboveAWindowKeepsItsTies() {
    assertThatQuery(
            () ->
                visits()
                    .selectExpr("tie", "row_number() OVER (ORDER BY tie) AS place")
                    .orderBy("tie")
                    .select("place"))
        .inOrder()
        .isNative();
  }

  @Test
  void twoQueriesInStagesBreakTiesAsSparkDoes() {
    for (String kept : List.of("place = 1", "place > 1")) {
      assertThatQuery(
              () ->
                  visits()
                      .selectExpr(
                          "page", "row_number() OVER (PARTITION BY tie ORDER BY ts % 3) AS place")
                      .where(kept)
                      .select("page"))
          .onlyIn(STAGED)
          .isNative();
    }
  }

  @Test
  void ofRowsThatTieTheFirstIsNotTheLast() {
    assertThatQuery(
            () -> visits().orderBy("user").groupBy("tie").agg(expr("first(page) = last(page)")))
        .isNative();
  }

  @Test
  void aSortThatSparkRemovedOutlivesTheUsersShuffle() {
    assertThatQuery(
            () ->
                visits()
                    .limit(50_000)
                    .groupBy("ts")
                    .agg(expr("max(page)"))
                    .orderBy("ts")
                    .repartition(1))
        .inOrder()
        .isNative();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT explode(sequence(min(user), max(user) + 6)) FROM visits",
        "SELECT rank() OVER (ORDER BY sum(ts) DESC) FROM visits GROUP BY tie",
        "SELECT 'all', count(*) FROM visits UNION ALL SELECT 'paid', max(id) FROM sales"
      })
  void aResultOfOnePartitionKeepsItsOrder(String query) {
    assertThatQuery(query).inOrder().isNative();
  }

  @Test
  void aChosenZeroKeepsItsSign() {
    assertThatQuery(
            "SELECT page, string(zero) FROM (SELECT *, row_number() OVER (PARTITION BY tie ORDER BY ts DESC) AS place FROM (SELECT * FROM visits UNION ALL SELECT * FROM visits WHERE ts < 0)) WHERE place = 1")
        .isNative();
    assertThatQuery(
            () ->
                visits()
                    .repartition(1)
                    .sortWithinPartitions("ts")
                    .groupBy("tie")
                    .agg(expr("string(first(zero))")))
        .isNative();
  }

  @Test
  void aPartitionedWriteKeepsTheOrderOfATopN() {
    Path folder = LocalSpark.newFolder().resolve("top");
    visits()
        .orderBy("user", "ts")
        .limit(9000)
        .write()
        .partitionBy("user")
        .parquet(folder.toString());
    assertThat(
            spark()
                .read()
                .parquet(folder.resolve("user=0").toString())
                .select("ts")
                .as(Encoders.INT())
                .collectAsList())
        .hasSize(7500)
        .isSorted();
  }

  @Test
  void aUnionOfFramesPartitionedAlikeGivesEachGroupOnce() {
    Supplier<RelationalGroupedDataset> groups =
        () ->
            visits()
                .repartition(4, expr("tie"))
                .union(visits().where("ts > 9").repartition(4, expr("tie")))
                .groupBy("tie");
    assertThatQuery(
            () ->
                groups
                    .get()
                    .agg(expr("count(*)"), expr("hex(count_min_sketch(tie, 0.5D, 0.5D, 1))"))
                    .limit(99))
        .isPartlyNative("the aggregate count_min_sketch");
    ForcedReplay.during(
        task -> task.partitionId() == 1,
        () -> {
          assertThatQuery(() -> groups.get().count()).isReplayed();
          return null;
        });
  }

  @Test
  void aUnionOfTopRowsGivesEachGroupOnce() {
    Supplier<Dataset<Row>> both = () -> topGroups("ts > 9").union(topGroups("user = 2"));
    assertThatQuery(() -> both.get().groupBy("user").agg(expr("size(collect_list(tie))")).limit(99))
        .isNative();
    assertThatQuery(
            () ->
                both.get()
                    .groupBy("user")
                    .agg(expr("hex(count_min_sketch(tie, 0.5D, 0.5D, 1))"))
                    .limit(99))
        .isPartlyNative("the aggregate count_min_sketch");
    ForcedReplay.during(
        task -> true,
        () -> {
          assertThatQuery(() -> both.get().groupBy("user").count()).isReplayed();
          return null;
        });
  }

  @Test
  void aUnionAboveAJoinWithAHavingGivesEachGroupOnce() {
    assertThatQuery(
            () ->
                visits()
                    .groupBy("tie")
                    .agg(expr("sum(ts) AS total"))
                    .where("total > 9000000")
                    .join(visits().selectExpr("bigint(ts) AS other"), expr("TIE = other"))
                    .select("tie")
                    .union(spark().table("sales").select("id").distinct())
                    .groupBy("tie")
                    .count())
        .with("spark.sql.autoBroadcastJoinThreshold", -1)
        .with("spark.bellows.optimizer.minRows", 0)
        .isNative();
  }

  private static Dataset<Row> topGroups(String filter) {
    return visits().where(filter).groupBy("user", "tie").count().orderBy("user", "tie").limit(70);
  }

  @ParameterizedTest
  @CsvSource({
    "parquet_days, paid FROM sales",
    "parquet_days, asked FROM refunds",
    "json_days, paid FROM sales",
    "json_days, asked FROM refunds"
  })
  void eachBranchOfAUnionIsPrunedByItsOwnKey(String days, String branch) {
    assertThatQuery(
            "SELECT id FROM (SELECT id, sold AS day FROM sales UNION ALL SELECT id, %s) JOIN %s USING (day) WHERE kind = 'sale'"
                .formatted(branch, days))
        .succeeds(outcome -> assertThat(outcome.report().fragments()).isPositive());
  }

  @Test
  void scanOnceKeepsTheSchema() {
    Metadata comment = new MetadataBuilder().putString("comment", "who came").build();
    assertThatQuery(
            () -> {
              Dataset<Row> source = visits().withMetadata("user", comment);
              return source
                  .where("ts > 99")
                  .groupBy("user")
                  .count()
                  .union(source.where("ts < 20000").groupBy("user").count());
            })
        .isPartlyNative("Scan once: 2 branches");
  }

  @Test
  void scanOnceLeavesAColumnAsNullableAsSparkFindsIt() {
    assertThatQuery(
            () -> {
              Dataset<Row> source = visits().selectExpr("user", "hash(user) AS code");
              return source
                  .where("user <> 2")
                  .dropDuplicates("user")
                  .selectExpr("user", "code > 0 AS sign")
                  .union(
                      source
                          .where("user > 1")
                          .dropDuplicates("user")
                          .selectExpr("user", "code > 0"));
            })
        .isPartlyNative("Scan once: 2 branches");
  }

  @Test
  void aLimitOutlivesAqe() {
    assertThatQuery(
            () ->
                spark()
                    .table("json_days")
                    .join(visits().selectExpr("int(user) AS day", "1 AS one").hint("merge"), "day")
                    .limit(3000)
                    .select("one"))
        .succeeds(outcome -> assertThat(outcome.rows()).hasSize(3000));
  }

  @Test
  void aReplayTakesCodeThatNamesPrimitiveTypes() {
    ForcedReplay.during(
        task -> true,
        () -> {
          assertThatQuery("SELECT count(*), count(DISTINCT ts), sum(tie) FROM visits")
              .onlyIn(STAGED)
              .isReplayed();
          return null;
        });
  }
}
