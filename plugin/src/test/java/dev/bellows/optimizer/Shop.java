package dev.bellows.optimizer;

import static dev.bellows.LocalSpark.spark;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.LocalSpark;
import dev.bellows.QueryAssert;
import dev.bellows.QueryAssert.Outcome;
import dev.bellows.Traffic;
import dev.bellows.offload.PlanReport;
import dev.bellows.settings.Switch;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** A small star schema, and the checks that the tests of the rules share. */
public final class Shop {
  static final int SALES = 40_000;
  static final String BROADCAST = "spark.sql.autoBroadcastJoinThreshold";
  static final String PREFIX = "spark.bellows.optimizer.";

  private Shop() {}

  /** The sales are in eight files, in the order of their days. Some of their keys are null. */
  static void create() {
    if (spark().catalog().tableExists("shop_sales")) {
      return;
    }
    LocalSpark.table(
        "shop_sales",
        """
        select id sale, int(id div 100) day, nullif(pmod(hash(id, 1), 5000), 7) buyer, pmod(hash(id, 2), 200) item,
          concat('c', pmod(hash(id, 3), 1000)) coupon, nullif(pmod(hash(id, 4), 10), 9) units,
          cast(pmod(hash(id, 5), 10000) / 100 as decimal(9, 2)) amount
        from range(0, %d, 1, 8)"""
            .formatted(SALES));
    LocalSpark.table(
        "shop_shipments",
        "select id sale, pmod(hash(id, 6), 30) delay from range(%d)".formatted(SALES));
    LocalSpark.table(
        "shop_buyers",
        "select nullif(id, 5) buyer, int(id % 50) town, int(id % 3) tier from range(5000)");
    LocalSpark.table("shop_towns", "select int(id) town, int(id % 25) region from range(50)");
    LocalSpark.table(
        "shop_items", "select int(id) item, concat('brand', id % 40) brand from range(200)");
    LocalSpark.table("shop_days", "select int(id) day, int(id div 25) month from range(400)");
    LocalSpark.table(
        "shop_coupons", "select concat('c', id) coupon, int(id % 20) campaign from range(1000)");
  }

  /** The rules take these tables for large ones. */
  static QueryAssert query(String sql) {
    return assertThatQuery(sql).with(PREFIX + "minRows", 100);
  }

  /**
   * The check that a query was fully native, and that {@code explain()} has these lines of the
   * optimizer.
   */
  public static Consumer<Outcome> shows(String... notes) {
    return outcome -> {
      assertThat(outcome.report()).as(outcome.explained()).matches(PlanReport::isFullyNative);
      Stream.of(notes)
          .forEach(note -> assertThat(outcome.explained()).contains("Optimizer: " + note));
      assertThat(outcome.explained()).doesNotContain("because it failed");
    };
  }

  public static Consumer<Outcome> lacks(Switch rule) {
    return shows()
        .andThen(
            outcome ->
                assertThat(outcome.explained()).doesNotContain("Optimizer: " + rule.title()));
  }

  /** An aggregate that the engine lacks, and that depends on no order. */
  static String onSpark(String number) {
    return "avg(make_dt_interval(0, 0, int(" + number + ")))";
  }

  /** For a query that uses {@link #onSpark}, which then keeps all of it on Spark. */
  static void showsOnSpark(QueryAssert query, String note) {
    query
        .with("spark.bellows.fallback", "query")
        .onlyIn(STAGED)
        .succeeds(
            outcome -> {
              assertThat(outcome.report().fragments()).isZero();
              assertThat(outcome.explained())
                  .contains("Optimizer: " + note)
                  .doesNotContain("because it failed");
            });
  }

  static double shareOfBytesRead(Switch rule, QueryAssert query) {
    return share(rule, query, Traffic::bytesRead);
  }

  static double shareOfBytesShuffled(Switch rule, QueryAssert query) {
    return share(rule, query, Traffic::bytesShuffled);
  }

  /** With the rule on, over with it off. */
  private static double share(Switch rule, QueryAssert query, ToLongFunction<Traffic> measure) {
    long[] amounts = new long[2];
    query
        .with(rule.key(), false)
        .succeeds(
            lacks(rule).andThen(outcome -> amounts[0] = measure.applyAsLong(outcome.traffic())));
    query
        .with(rule.key(), true)
        .succeeds(
            shows(rule.title())
                .andThen(outcome -> amounts[1] = measure.applyAsLong(outcome.traffic())));
    assertThat(amounts[0]).isPositive();
    return (double) amounts[1] / amounts[0];
  }
}
