package dev.bellows.cli.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.benchmarks.answer.Precision;
import dev.bellows.cli.sql.QueryShape.Order;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class QueryShapeTest {
  private static SparkSession spark;

  @BeforeAll
  static void start() {
    spark = EmbeddedSpark.start(Map.of());
    spark.sql("create temp view t as select id a, id % 2 b, id / 3 c from range(9)");
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  @Test
  void findsTheSortColumns() {
    assertThat(shape("select a, b from t").order()).isEqualTo(new Order(List.of(), false));
    assertThat(shape("select a, b from t sort by a").order().columns()).isEmpty();
    assertThat(shape("select a, b from t order by b, 1 limit 2 offset 1").order())
        .isEqualTo(new Order(List.of(1, 0), false));
    assertThat(shape("select b, sum(a) from t group by b order by sum(a)").order().columns())
        .containsExactly(1);
    assertThat(shape("with u as (from t) select a, b x from (from u order by b)").order().columns())
        .containsExactly(1);
  }

  @Test
  void stopsAtAKeyThatIsNotInTheResult() {
    assertThat(shape("select a, b from t order by b, c, a").order())
        .isEqualTo(new Order(List.of(1), true));
  }

  @Test
  void removesOnlyTheOutermostCut() {
    assertThat(shape("select count(*) from (from t limit 2)").uncut()).isEmpty();
    assertThat(uncutRows("with u as (from t) select a from u order by b limit 2 offset 1"))
        .isEqualTo(9);
    assertThat(uncutRows("select a from (from t limit 4) limit 2")).isEqualTo(4);
  }

  @Test
  void onlyAggregatesMayDifferInTheirLastDigits() {
    assertThat(shape("select c * 2 from t").precision()).isEqualTo(Precision.EXACT);
    assertThat(shape("select (select sum(c) from t)").precision())
        .isEqualTo(Precision.LAST_DIGITS_MAY_DIFFER);
  }

  private static long uncutRows(String sql) {
    return Dataset.ofRows(spark, shape(sql).uncut().orElseThrow()).count();
  }

  private static QueryShape shape(String sql) {
    return new QueryShape(spark.sql(sql).queryExecution().analyzed());
  }
}
