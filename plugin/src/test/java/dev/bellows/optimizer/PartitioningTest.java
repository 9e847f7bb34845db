package dev.bellows.optimizer;

import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.STAGED_WITHOUT_AQE;
import static dev.bellows.optimizer.Shop.lacks;
import static dev.bellows.optimizer.Shop.query;
import static dev.bellows.optimizer.Shop.shows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.QueryAssert;
import dev.bellows.settings.Switch;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartitioningTest {
  @BeforeAll
  static void createTables() {
    Shop.create();
  }

  private static final String ADAPTIVE = Switch.ADAPTIVE_AGGREGATION.key();

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aTaskWithAGroupForEachRowDoesNotAggregate(boolean ansi) {
    QueryAssert unique = totalsBy("buyer, coupon").ansi(ansi);
    unique.succeeds(shows("Adaptive partial aggregation"));
    unique.with(ADAPTIVE + ".ratio", 1).succeeds(lacks(Switch.ADAPTIVE_AGGREGATION));
  }

  @Test
  void aTaskWhoseRowsShrinkOrAreFewAggregates() {
    totalsBy("day").succeeds(lacks(Switch.ADAPTIVE_AGGREGATION));
    totalsBy("sale")
        .with(ADAPTIVE + ".minRows", Shop.SALES)
        .succeeds(lacks(Switch.ADAPTIVE_AGGREGATION));
    totalsBy("sale").with(ADAPTIVE, false).succeeds(lacks(Switch.ADAPTIVE_AGGREGATION));
  }

  @Test
  void exactPartitioningShufflesAgainByAllKeys() {
    QueryAssert coarse =
        query(
                "select tier, buyer, count(*) from (select /*+ repartition(tier) */ * from shop_buyers) group by 1, 2")
            .onlyIn(STAGED, STAGED_WITHOUT_AQE);
    coarse.succeeds(lacks(Switch.EXACT_PARTITIONING));
    coarse
        .with(Switch.EXACT_PARTITIONING.key(), true)
        .succeeds(
            shows("Exact partitioning")
                .andThen(
                    outcome ->
                        assertThat(outcome.explained())
                            .containsPattern("hashpartitioning\\(tier#\\d+, buyer")));
  }

  private static QueryAssert totalsBy(String keys) {
    return query(
            """
        select %s, count(*), count(units), sum(units), avg(units), sum(amount) filter (where units > 4), avg(amount), min(amount)
        from shop_sales group by all"""
                .formatted(keys))
        .with(ADAPTIVE + ".minRows", 500)
        .onlyIn(STAGED);
  }
}
