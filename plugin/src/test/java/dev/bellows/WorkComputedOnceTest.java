package dev.bellows;

import static dev.bellows.LocalSpark.spark;
import static dev.bellows.LocalSpark.table;
import static dev.bellows.QueryAssert.FUSED;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

/** Work whose rows depend on the order of its input is never computed twice and then compared. */
class WorkComputedOnceTest {
  private static final String TOTALS =
      "(SELECT buyer, sum(price) AS total FROM purchases GROUP BY buyer)";

  @BeforeAll
  static void tables() {
    table(
        "purchases",
        "SELECT id % 20000 AS buyer, int(id DIV 20000) AS shop, id % 991 / 7D AS price FROM range(0, 400000, 1, 8)");
    spark().table("purchases").dropDuplicates("buyer").createOrReplaceTempView("one_a_buyer");
    PartitionedTables.table(
        "stock", "SELECT id, int(id % 12) AS aisle FROM range(0, 1200, 1, 1)", "aisle");
    table(
        "shelves",
        "SELECT int(id * 5 % 12) AS aisle, id % 2 AS floor, 'open' AS state FROM range(0, 120, 1, 4)");
  }

  @RepeatedTest(2)
  void aWindowSeesTheRowsThatDropDuplicatesKept() {
    assertThatQuery(
            "SELECT count(*), round(sum(1 / n)) = count(DISTINCT shop) FROM (SELECT shop, count(*) OVER (PARTITION BY shop) AS n FROM one_a_buyer)")
        .isNative();
  }

  @Test
  void aSumEqualsItsOwnMaximum() {
    assertThatQuery(
            "SELECT count(*) FROM (SELECT total, max(total) OVER (PARTITION BY buyer) AS best FROM "
                + TOTALS
                + ") WHERE total = best")
        .isNative();
    assertThatQuery(
            "SELECT count(*) > 0 FROM "
                + TOTALS
                + " WHERE total = (SELECT max(total) FROM "
                + TOTALS
                + ")")
        .succeeds(
            outcome -> {
              assertThat(outcome.report().isFullyNative()).isTrue();
              assertThat(outcome.plan().toString()).doesNotContain("BellowsFused");
            });
  }

  @Test
  void copiesOfDropDuplicatesKeepTheSameRows() {
    assertThatQuery(
            "SELECT count(*) FROM (SELECT buyer, shop FROM one_a_buyer) JOIN (SELECT buyer, shop, price FROM one_a_buyer) USING (buyer, shop) WHERE price >= 0")
        .isNative();
  }

  @Test
  void noRowIsBothFirstAndSecond() {
    String ranked =
        "(SELECT *, row_number() OVER (PARTITION BY buyer % 300 ORDER BY shop % 2) AS place FROM purchases WHERE buyer < 3000)";
    assertThatQuery(
            "SELECT count(*) FROM (SELECT buyer, shop FROM %s WHERE place = 1) JOIN (SELECT buyer, shop FROM %s WHERE place = 2) USING (buyer, shop)"
                .formatted(ranked, ranked))
        .with("spark.bellows.optimizer.cteReuse", false)
        .isNative();
  }

  @Test
  void copiesOfASumAddInTheSameOrder() {
    assertThatQuery(
            "SELECT count(*) FROM (SELECT sum(price) AS total FROM purchases WHERE buyer % 300 < 40 GROUP BY buyer % 300) WHERE total IN (SELECT sum(price) FROM purchases GROUP BY buyer % 300)")
        .with("spark.bellows.optimizer.adaptiveAggregation.minRows", 100)
        .isNative();
  }

  @Test
  void workThatIsExactIsStillFused() {
    String counts = "(SELECT buyer, count(*) AS n FROM purchases GROUP BY buyer)";
    assertThatQuery(
            "SELECT count(*) FROM " + counts + " WHERE n = (SELECT max(n) FROM " + counts + ")")
        .onlyIn(FUSED)
        .succeeds(outcome -> assertThat(outcome.plan().toString()).contains("BellowsFused"));
  }

  @Test
  void aSideWithTiesPrunesNoPartitions() {
    String join =
        "SELECT count(*) FROM stock JOIN (SELECT aisle FROM (SELECT aisle, %s() OVER (PARTITION BY floor ORDER BY state) AS place FROM shelves WHERE state = 'open') WHERE place = 1 AND aisle %s) USING (aisle)";
    assertThatQuery(join.formatted("row_number", ">= 0"))
        .onlyIn(FUSED)
        .succeeds(outcome -> assertThat(outcome.traffic().recordsRead()).isEqualTo(1200 + 120));
    assertThatQuery(join.formatted("rank", "* 2 = 6"))
        .onlyIn(FUSED)
        .succeeds(outcome -> assertThat(outcome.traffic().recordsRead()).isBetween(100L, 1199L));
  }
}
