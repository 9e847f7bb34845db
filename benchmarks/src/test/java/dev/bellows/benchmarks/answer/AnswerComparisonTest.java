package dev.bellows.benchmarks.answer;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import scala.jdk.javaapi.CollectionConverters;

class AnswerComparisonTest {
  private static final AnswerComparison UNORDERED = exact(List.of());
  private static final AnswerComparison BY_FIRST = exact(List.of(0));
  private static final AnswerComparison TOLERANT =
      new AnswerComparison(List.of(), Precision.LAST_DIGITS_MAY_DIFFER, Optional.empty());

  @Test
  void countsRows() {
    assertThat(UNORDERED.difference(List.of(), List.of())).isEmpty();
    assertThat(UNORDERED.difference(column(1, 2, 3), column(1, 2)))
        .contains("2 rows, where Spark has 3");
  }

  @Test
  void seesTheLastDigitAndTheScaleOfADecimal() {
    List<AnswerRow> spark = column(new BigDecimal("123456789012345678.50"));
    assertThat(UNORDERED.difference(spark, column(new BigDecimal("123456789012345678.50"))))
        .isEmpty();
    assertThat(TOLERANT.difference(spark, column(new BigDecimal("123456789012345678.51"))))
        .contains("row 1 is [123456789012345678.51], where Spark has [123456789012345678.50]");
    assertThat(UNORDERED.difference(spark, column(new BigDecimal("123456789012345678.5"))))
        .isPresent();
  }

  @Test
  void tellsNullFromText() {
    assertThat(UNORDERED.difference(column(null, "a"), column("a", null))).isEmpty();
    assertThat(UNORDERED.difference(column(null, "a"), column("null", "a"))).isPresent();
  }

  @Test
  void seesAMissingColumn() {
    assertThat(exact(List.of(1)).difference(List.of(row(1, 2)), column(1)))
        .contains("row 1 is [1], where Spark has [1, 2]");
  }

  @Test
  void countsDuplicates() {
    assertThat(UNORDERED.difference(column(1, 1, 2), column(2, 1, 1))).isEmpty();
    assertThat(UNORDERED.difference(column(1, 1, 2), column(1, 2, 2)))
        .contains("row 3 is [2], where Spark has [1]");
  }

  @Test
  void letsOnlyTiedRowsChangePlaces() {
    List<AnswerRow> spark = List.of(row(1, "a"), row(2, "b"), row(2, "c"));
    assertThat(BY_FIRST.difference(spark, List.of(row(1, "a"), row(2, "c"), row(2, "b"))))
        .isEmpty();
    assertThat(BY_FIRST.difference(spark, List.of(row(2, "b"), row(1, "a"), row(2, "c"))))
        .contains("row 1 is [2, b], where Spark has [1, a]");
    assertThat(BY_FIRST.difference(spark, List.of(row(1, "b"), row(2, "a"), row(2, "c"))))
        .isPresent();
  }

  @Test
  void takesAnyRealRowOfATieThatALimitCuts() {
    List<AnswerRow> all = List.of(row(1, "a"), row(2, "b"), row(2, "c"), row(2, "d"), row(3, "e"));
    List<AnswerRow> spark = all.subList(0, 3);
    AnswerComparison limited = new AnswerComparison(List.of(0), Precision.EXACT, Optional.of(all));
    List<AnswerRow> otherChoice = List.of(row(1, "a"), row(2, "d"), row(2, "b"));

    assertThat(limited.difference(spark, otherChoice)).isEmpty();
    assertThat(BY_FIRST.difference(spark, otherChoice)).as("with no limit").isPresent();
    assertThat(limited.difference(spark, List.of(row(1, "a"), row(2, "b"), row(2, "x"))))
        .as("an invented row")
        .contains("row 3 is [2, x], where Spark has [2, c]");
    assertThat(limited.difference(spark, List.of(row(1, "a"), row(2, "b"), row(2, "b"))))
        .as("a row twice")
        .isPresent();
    assertThat(limited.difference(spark, List.of(row(1, "a"), row(2, "b"), row(3, "e"))))
        .as("a row past the tie")
        .isPresent();
  }

  @Test
  void leavesTheUncutResultUnreadWhenTheAnswersAgree() {
    AnswerComparison limited =
        new AnswerComparison(
            List.of(),
            Precision.EXACT,
            Optional.of(
                () -> {
                  throw new AssertionError("computed for nothing");
                }));
    assertThat(limited.difference(column(1, 2), column(2, 1))).isEmpty();
  }

  @Test
  void forgivesOnlyTheLastDigitsOfFloatingPointAndOnlyWhenAsked() {
    assertThat(TOLERANT.difference(column(0.3, 7f), column(Math.nextUp(7f), 0.1 + 0.2))).isEmpty();
    assertThat(UNORDERED.difference(column(0.3), column(0.1 + 0.2))).isPresent();
    assertThat(TOLERANT.difference(column(0.3), column(0.3000001))).isPresent();
    assertThat(TOLERANT.difference(column(Double.NaN), column(Double.NaN))).isEmpty();
    assertThat(TOLERANT.difference(column(Double.NaN), column(0.0))).isPresent();
    assertThat(TOLERANT.difference(column(Double.POSITIVE_INFINITY), column(Double.MAX_VALUE)))
        .isPresent();
  }

  @Test
  void matchesManyCloseRowsInAnotherOrder() {
    int rows = 100_000;
    assertThat(
            TOLERANT.difference(
                IntStream.range(0, rows).mapToObj(i -> row(1.0 + i)).toList(),
                IntStream.range(0, rows).mapToObj(i -> row(Math.nextUp(0.0 + rows - i))).toList()))
        .isEmpty();
  }

  @Test
  void comparesNestedValuesByContent() {
    assertThat(TOLERANT.difference(nested(0.3, 1), nested(0.1 + 0.2, 1))).isEmpty();
    assertThat(TOLERANT.difference(nested(0.3, 1), nested(0.4, 1))).isPresent();
    assertThat(TOLERANT.difference(nested(0.3, 1), nested(0.3, 2))).isPresent();
  }

  private static List<AnswerRow> nested(double element, int octet) {
    Object array = CollectionConverters.asScala(List.of(element));
    return List.of(
        AnswerRow.of(RowFactory.create(RowFactory.create(array, new byte[] {(byte) octet}), 1)));
  }

  private static AnswerRow row(Object... values) {
    return AnswerRow.ofValues(Arrays.asList(values));
  }

  private static List<AnswerRow> column(Object... values) {
    return Arrays.stream(values).map(value -> row(value)).toList();
  }

  static AnswerComparison exact(List<Integer> sortColumns) {
    return new AnswerComparison(sortColumns, Precision.EXACT, Optional.empty());
  }
}
