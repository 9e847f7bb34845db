package dev.bellows.optimizer;

import static dev.bellows.LocalSpark.spark;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.optimizer.Shop.BROADCAST;
import static dev.bellows.optimizer.Shop.PREFIX;
import static dev.bellows.optimizer.Shop.lacks;
import static dev.bellows.optimizer.Shop.query;
import static dev.bellows.optimizer.Shop.shareOfBytesRead;
import static dev.bellows.optimizer.Shop.shareOfBytesShuffled;
import static dev.bellows.optimizer.Shop.shows;
import static dev.bellows.optimizer.Shop.showsOnSpark;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.LocalSpark;
import dev.bellows.QueryAssert;
import dev.bellows.offload.PlanReport;
import dev.bellows.settings.Switch;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DynamicFilterTest {
  @BeforeAll
  static void createTables() {
    Shop.create();
  }

  private static final String TOWN = "(select * from shop_buyers where town = 5)";
  private static final String BY_TOWN =
      "select sum(amount) from shop_sales join " + TOWN + " using (buyer)";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "shop_sales s join %s b", "%s b left join shop_sales s", "shop_sales s right join %s b",
        "shop_sales s left semi join %s b", "%s b left semi join shop_sales s",
            "%s b left anti join shop_sales s"
      })
  void theLargeSideIsCutBeforeItsShuffle(String join) {
    QueryAssert sql =
        shuffled(
            "select * from " + join.formatted(TOWN) + " on s.buyer = b.buyer and s.units > b.tier");
    assertThat(shareOfBytesShuffled(Switch.DYNAMIC_FILTERS, sql)).isLessThan(0.3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"left", "full", "left anti"})
  void aSideWhoseUnmatchedRowsCountIsNotCut(String type) {
    shuffled(
            "select count(*), sum(amount) from shop_sales s %s join %s b on s.buyer = b.buyer"
                .formatted(type, TOWN))
        .succeeds(lacks(Switch.DYNAMIC_FILTERS));
  }

  @Test
  void nullKeysThatMatterAreKept() {
    shuffled("select count(*) from shop_sales s join " + TOWN + " b on s.buyer <=> b.buyer")
        .isNative();
    shuffled("select count(*) from " + TOWN + " where buyer not in (select buyer from shop_sales)")
        .isNative();
  }

  @Test
  void fewKeysAreListedAndTextIsFilteredToo() {
    shuffled(
            "select sum(amount) from shop_sales join shop_items using (item) where brand = 'brand3'")
        .succeeds(shows("Dynamic filter: item is cut by the list"));
    shuffled(
            "select sum(amount) from shop_sales join shop_coupons using (coupon) where campaign = 3")
        .succeeds(shows("Dynamic filter: coupon is cut by a Bloom filter"));
  }

  @Test
  void closeNumbersGiveABitmapAndFarOnesABloomFilter() {
    shuffled(BY_TOWN).succeeds(shows("Dynamic filter: buyer is cut by a bitmap"));
    LocalSpark.table("far_sales", "select buyer * 1000000L buyer, amount from shop_sales");
    LocalSpark.table("far_buyers", "select buyer * 1000000L buyer, town from shop_buyers");
    shuffled(BY_TOWN.replace("shop_", "far_"))
        .succeeds(shows("Dynamic filter: buyer is cut by a Bloom filter"));
  }

  @Test
  void theRangeOfTheKeysSkipsFiles() {
    QueryAssert month =
        shuffled(
            "select sum(amount), max(coupon), max(buyer) from shop_sales join shop_days using (day) where month = 3");
    assertThat(shareOfBytesRead(Switch.DYNAMIC_FILTERS, month)).isLessThan(0.5);
  }

  @Test
  void aFilterIsCarriedAlongAChainOfJoins() {
    shuffled(
            """
        select sum(delay) from shop_shipments join shop_sales using (sale) join shop_buyers using (buyer)
        join shop_towns using (town) where region = 2""")
        .succeeds(shows("Dynamic filter: town", "Dynamic filter: buyer", "Dynamic filter: sale"));
  }

  @Test
  void theGroupsThatAHavingKeepsCutTheOtherSide() {
    shuffled(
            "select sum(amount) from shop_sales where sale in (select sale from shop_shipments group by 1 having sum(delay) > 28)")
        .succeeds(shows("Dynamic filter: sale"));
  }

  @Test
  void aFilterReachesBeneathAnAggregateAndCutsOnSparkToo() {
    shuffled(
            "select * from (select buyer, sum(amount) from shop_sales group by 1) join "
                + TOWN
                + " using (buyer)")
        .succeeds(shows("Dynamic filter: buyer"));
    showsOnSpark(
        shuffled(BY_TOWN.replace("sum(amount)", Shop.onSpark("amount"))),
        "Dynamic filter: buyer is cut by a bitmap");
  }

  @Test
  void keysThatWouldDropLittleAreNotTested() {
    shuffled("select sum(amount) from shop_sales join shop_buyers using (buyer)")
        .succeeds(lacks(Switch.DYNAMIC_FILTERS));
    // The estimate for a pattern is low, but this one matches every row.
    shuffled(
            "select sum(amount) from shop_sales join shop_buyers using (buyer) where string(town) rlike '.'")
        .succeeds(lacks(Switch.DYNAMIC_FILTERS).andThen(shows("Execution policy")));
  }

  @Test
  void theDefaultPolicyHoldsBackOnlyAScanThatGains() {
    shuffled(BY_TOWN)
        .succeeds(
            shows(
                "Execution policy: prioritize-utilization holds back a scan for a dynamic filter on buyer"));
    shuffled("select sum(amount) from shop_sales join shop_buyers using (buyer)")
        .succeeds(
            shows()
                .andThen(
                    outcome -> assertThat(outcome.explained()).doesNotContain("Execution policy")));
  }

  @Test
  void phasedHoldsBackEveryProbeSideAndAllAtOnceNone() {
    shuffled("select sum(amount) from shop_sales join shop_buyers using (buyer)")
        .with(PREFIX + "executionPolicy", "phased")
        .succeeds(shows("Execution policy: phased holds back a scan for the build side"));
    shuffled(BY_TOWN)
        .with(PREFIX + "executionPolicy", "all-at-once")
        .succeeds(
            lacks(Switch.DYNAMIC_FILTERS)
                .andThen(
                    outcome -> assertThat(outcome.explained()).doesNotContain("Execution policy")));
  }

  private static final CountDownLatch SALES_WERE_READ = new CountDownLatch(1);

  @Test
  void aHeldScanStartsWhenCoresStayIdle() {
    spark()
        .udf()
        .register(
            "after_sales",
            (UDF1<Integer, Boolean>) any -> SALES_WERE_READ.await(1, TimeUnit.MINUTES),
            DataTypes.BooleanType);
    spark()
        .udf()
        .register(
            "tell",
            (UDF1<Integer, Boolean>)
                any -> {
                  SALES_WERE_READ.countDown();
                  return true;
                },
            DataTypes.BooleanType);
    LocalSpark.table("one_file", "select /*+ coalesce(1) */ * from shop_items");
    Dataset<Row> rows =
        spark()
            .sql(
                "select count(*) from shop_sales s join one_file i using (item) where brand = 'brand3' and after_sales(length(brand)) and tell(day)");
    List<Row> count =
        LocalSpark.with(
            Map.of(BROADCAST, "-1", PREFIX + "minRows", "100", "spark.bellows.fuse", "never"),
            rows::collectAsList);
    assertThat(count.get(0).getLong(0)).isPositive();
    assertThat(PlanReport.of(rows.queryExecution().executedPlan()).rules())
        .anyMatch(note -> note.contains("holds back"));
  }

  @Test
  void aFailureOfTheSmallSideEndsTheWait() {
    shuffled(BY_TOWN + " where 1 / tier > 0").ansi(true).failsWith("DIVIDE_BY_ZERO");
  }

  private static QueryAssert shuffled(String sql) {
    return query(sql).with(BROADCAST, -1).onlyIn(STAGED);
  }
}
