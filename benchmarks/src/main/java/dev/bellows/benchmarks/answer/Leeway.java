package dev.bellows.benchmarks.answer;

import java.util.List;
import java.util.Optional;

/**
 * How an answer may differ from Spark's, in a form that can pass between JVMs.
 *
 * @param sortColumns the result columns that ORDER BY names
 * @param limited whether a LIMIT or OFFSET may cut through rows that tie
 */
public record Leeway(List<Integer> sortColumns, Precision precision, boolean limited) {
  public static final Leeway ANY_ORDER = new Leeway(List.of(), Precision.EXACT, false);

  /** The rows of {@link QueryShape#uncutRows} are read only if two answers differ at a cut. */
  public AnswerComparison comparison(Iterable<AnswerRow> uncutRows) {
    return new AnswerComparison(
        sortColumns, precision, limited ? Optional.of(uncutRows) : Optional.empty());
  }
}
