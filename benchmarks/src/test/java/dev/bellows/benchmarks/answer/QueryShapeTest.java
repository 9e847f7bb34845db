package dev.bellows.benchmarks.answer;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import dev.bellows.benchmarks.PlainSpark;
import dev.bellows.benchmarks.answer.QueryShape.Order;
import java.util.List;
import org.apache.spark.sql.classic.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class QueryShapeTest {
  private static SparkSession spark;

  @BeforeAll
  static void start() {
    spark = PlainSpark.start();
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
  void aCorrelatedSubqueryKeepsOnlyAnOrderAboveIt() {
    String query = "select a, (select max(u.c) from t u where u.b = o.a) from ";
    assertThat(shape(query + "(from t order by a limit 5) o").order().columns()).isEmpty();
    assertThat(shape(query + "t o order by a").order().columns()).containsExactly(0);
  }

  @Test
  void stopsAtAKeyThatIsNotInTheResult() {
    assertThat(shape("select a, b from t order by b, c, a").order())
        .isEqualTo(new Order(List.of(1), true));
  }

  @Test
  void removesOnlyTheOutermostCut() {
    assertThat(shape("select count(*) from (from t limit 2)").leeway().limited()).isFalse();
    assertThat(uncutRows("select a from t limit 2")).hasSize(9);
    assertThat(uncutRows("select a from (from t limit 4) limit 2")).hasSize(4);
  }

  @Test
  void aLimitMayChooseAmongTheRowsThatTieAtItsCut() {
    assertThat(uncutRows("with u as (from t) select a from u order by b limit 2 offset 1"))
        .containsExactlyInAnyOrder("[0]", "[2]", "[4]", "[6]", "[8]");
    assertThat(uncutRows("select a from t order by b limit 2 offset 4")).hasSize(9);
    assertThat(uncutRows("select a from t order by b offset 1")).hasSize(9);
    assertThat(uncutRows("select a from t order by b limit 0")).isEmpty();
  }

  @Test
  void aKeyThatIsNotInTheResultStillDecidesWhatALimitMayChoose() {
    AnswerComparison comparison =
        shape("select a from t order by floor(c) desc limit 1").comparison(spark);
    assertThat(comparison.difference(answer(8), answer(6))).isEmpty();
    assertThat(comparison.difference(answer(8), answer(5))).isPresent();
  }

  @Test
  void onlyAggregatesMayDifferInTheirLastDigits() {
    assertThat(shape("select c * 2 from t").leeway().precision()).isEqualTo(Precision.EXACT);
    assertThat(shape("select (select sum(c) from t)").leeway().precision())
        .isEqualTo(Precision.LAST_DIGITS_MAY_DIFFER);
  }

  private static List<AnswerRow> answer(int value) {
    return List.of(AnswerRow.ofValues(List.of(value)));
  }

  private static List<String> uncutRows(String sql) {
    return Streams.stream(shape(sql).uncutRows(spark)).map(AnswerRow::toString).toList();
  }

  private static QueryShape shape(String sql) {
    return QueryShape.of(spark.sql(sql));
  }
}
