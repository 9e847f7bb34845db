package dev.bellows.optimizer;

import static dev.bellows.LocalSpark.spark;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.optimizer.Shop.BROADCAST;
import static dev.bellows.optimizer.Shop.PREFIX;
import static dev.bellows.optimizer.Shop.lacks;
import static dev.bellows.optimizer.Shop.query;
import static dev.bellows.optimizer.Shop.shareOfBytesShuffled;
import static dev.bellows.optimizer.Shop.shows;
import static dev.bellows.optimizer.Shop.showsOnSpark;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.LocalSpark;
import dev.bellows.QueryAssert;
import dev.bellows.offload.PlanReport;
import dev.bellows.settings.Switch;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class JoinOrderTest {
  @BeforeAll
  static void createTables() {
    Shop.create();
  }

  private static final String POOR_ORDER =
      """
      select %s from shop_sales s join shop_shipments h on s.sale = h.sale
      join shop_buyers b on s.buyer = b.buyer join shop_items i on s.item = i.item where brand = 'brand3'""";

  @Test
  void aSelectiveJoinGoesBeforeTheShuffledOnes() {
    QueryAssert poor = poorOrder("sum(delay * tier)");
    poor.succeeds(shows("Join order: 4 inputs reordered"));
    assertThat(shareOfBytesShuffled(Switch.JOIN_ORDER, poor.onlyIn(STAGED))).isLessThan(0.6);
    showsOnSpark(poorOrder(Shop.onSpark("delay * tier")), "Join order");
  }

  @Test
  void hintedJoinsStayWhereTheyAre() {
    poorOrder("/*+ merge(h), merge(b), merge(i) */ sum(delay * tier)")
        .onlyIn(STAGED)
        .succeeds(lacks(Switch.JOIN_ORDER));
  }

  @Test
  void twoTinyTablesWithNoClauseAreNotCrossJoined() {
    query(
            """
        select count(*) from shop_sales s join shop_shipments h on s.sale = h.sale join shop_days d on s.day = d.day
        join shop_items i on s.item = i.item where d.month = 3 and brand = 'brand3'""")
        .with(BROADCAST, "10k")
        .onlyIn(STAGED)
        .succeeds(
            shows("Join order")
                .andThen(
                    outcome ->
                        assertThat(outcome.explained()).doesNotContain("NestedLoop", "Cartesian")));
  }

  @Test
  @Tag("before-4.3") // Spark 4.3 itself fails on this query.
  void aClauseThatCanFailSeesNoRowThatAnEarlierJoinDrops() {
    query(
            """
        select count(*) from shop_sales s join shop_shipments h on s.sale = h.sale and s.units * h.delay > 0
        join shop_items i on s.item = i.item and length(i.brand) / s.units > 1 where brand = 'brand3'""")
        .with(BROADCAST, "10k")
        .ansi(true)
        .onlyIn(STAGED)
        .isNative();
  }

  @Test
  void fiftyTablesAreReordered() {
    String joins =
        IntStream.range(0, 48)
            .mapToObj(i -> " join shop_days d%d on s.day = d%d.day".formatted(i, i))
            .collect(Collectors.joining());
    String sql =
        "select count(*) from shop_sales s%s join shop_items i on s.item = i.item where brand = 'brand3'"
            .formatted(joins);
    assertThat(
            LocalSpark.with(
                Map.of(
                    PREFIX + "minRows", "100", "spark.sql.constraintPropagation.enabled", "false"),
                () -> PlanReport.of(spark().sql(sql).queryExecution().executedPlan()).rules()))
        .anyMatch(note -> note.startsWith("Join order: 50 inputs reordered"));
  }

  @Test
  void aSideThatFitsIsHashedOnSpark() {
    QueryAssert join =
        query(
                "select "
                    + Shop.onSpark("item + tier")
                    + " from shop_sales join shop_buyers using (buyer)")
            .with(BROADCAST, -1);
    showsOnSpark(join, "Hash join");
    join.succeeds(
        outcome -> assertThat(finalPlan(outcome)).contains("ShuffledHashJoin", "BuildRight"));
    join.with(Switch.HASH_JOIN.key(), false)
        .succeeds(outcome -> assertThat(finalPlan(outcome)).contains("SortMergeJoin"));
  }

  private static String finalPlan(QueryAssert.Outcome outcome) {
    return ((AdaptiveSparkPlanExec) outcome.plan()).executedPlan().toString();
  }

  private static QueryAssert poorOrder(String result) {
    return query(POOR_ORDER.formatted(result))
        .with(BROADCAST, "10k")
        .with(Switch.DYNAMIC_FILTERS.key(), false);
  }
}
