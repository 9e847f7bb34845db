package dev.bellows.benchmarks.answer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.benchmarks.PlainSpark;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableDigestTest {
  private static final String ROWS = "(1, null), (null, 1), (2, 3), (2, 3)";

  private static SparkSession spark;

  @BeforeAll
  static void start() {
    spark = PlainSpark.start();
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  @Test
  void ignoresTheOrderOfRows() {
    assertThat(digest("(2, 3), (null, 1), (2, 3), (1, null)")).isEqualTo(digest(ROWS));
    assertThat(digest(ROWS).rowCount()).isEqualTo(4);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(1, null), (null, 1), (2, 3)",
        "(1, null), (1, null), (2, 3), (2, 3)",
        "(1, 1), (null, null), (2, 3), (2, 3)",
        "(1, null), (null, 1), (2, 3), (2, 3L)"
      })
  void seesALostRowAMovedValueAndAnotherType(String rows) {
    assertThat(digest(rows).lines()).isNotEqualTo(digest(ROWS).lines());
  }

  @Test
  void aDifferenceNamesItsColumn() {
    assertThat(
            AnswerComparisonTest.exact(List.of())
                .difference(digest("(1, 2)").lines(), digest("(1, 3)").lines()))
        .hasValueSatisfying(text -> assertThat(text).contains("[b INT, 1 rows, hash sum"));
  }

  private static TableDigest digest(String rows) {
    return TableDigest.of(spark.sql("values " + rows + " as t(a, b)"));
  }
}
