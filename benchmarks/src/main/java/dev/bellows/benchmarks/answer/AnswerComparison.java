package dev.bellows.benchmarks.answer;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/**
 * Compares an answer with Spark's. Rows that tie on the sort columns may come in any order. Where a
 * LIMIT or OFFSET cuts through such a tie, any of the tied rows will do, but each must be a row of
 * Spark's uncut result.
 *
 * @param sortColumns the result columns that ORDER BY names; with none, all rows tie
 * @param uncut Spark's result without the LIMIT and OFFSET, if there is one. It is read only when
 *     the two answers differ at a cut, so it may be computed on demand.
 */
public record AnswerComparison(
    List<Integer> sortColumns, Precision precision, Optional<Iterable<AnswerRow>> uncut) {

  /** The first difference in words, or nothing if the two are the same answer. */
  public Optional<String> difference(List<AnswerRow> spark, List<AnswerRow> actual) {
    if (spark.size() != actual.size()) {
      return Optional.of("%d rows, where Spark has %d".formatted(actual.size(), spark.size()));
    }
    for (int i = 0; i < spark.size(); i++) {
      if (spark.get(i).cells().size() != actual.get(i).cells().size()
          || !ties(spark.get(i), actual.get(i))) {
        return Optional.of(
            "row %d is %s, where Spark has %s".formatted(i + 1, actual.get(i), spark.get(i)));
      }
    }
    for (int start = 0, end; start < spark.size(); start = end) {
      end = endOfTie(spark, start);
      List<AnswerRow> tied = actual.subList(start, end);
      Optional<String> difference = differenceInTie(spark.subList(start, end), tied, start);
      boolean isAtCut = start == 0 || end == spark.size();
      if (difference.isPresent() && !(isAtCut && areInUncutResult(tied))) {
        return difference;
      }
    }
    return Optional.empty();
  }

  private boolean ties(AnswerRow left, AnswerRow right) {
    return precision.matches(left.select(sortColumns), right.select(sortColumns));
  }

  private int endOfTie(List<AnswerRow> rows, int start) {
    int end = start + 1;
    while (end < rows.size() && ties(rows.get(end - 1), rows.get(end))) {
      end++;
    }
    return end;
  }

  private Optional<String> differenceInTie(
      List<AnswerRow> spark, List<AnswerRow> actual, int offset) {
    RowBag unmatched = new RowBag(spark, precision);
    int firstExtra = -1;
    for (int i = 0; i < actual.size(); i++) {
      if (!unmatched.remove(actual.get(i)) && firstExtra < 0) {
        firstExtra = i;
      }
    }
    return firstExtra < 0
        ? Optional.empty()
        : Optional.of(
            "row %d is %s, where Spark has %s"
                .formatted(offset + firstExtra + 1, actual.get(firstExtra), unmatched.any()));
  }

  private boolean areInUncutResult(List<AnswerRow> rows) {
    if (uncut.isEmpty()) {
      return false;
    }
    RowBag unseen = new RowBag(rows, precision);
    Iterator<AnswerRow> candidates = uncut.get().iterator();
    while (!unseen.isEmpty() && candidates.hasNext()) {
      unseen.remove(candidates.next());
    }
    return unseen.isEmpty();
  }
}
