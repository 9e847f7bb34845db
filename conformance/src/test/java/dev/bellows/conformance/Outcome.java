package dev.bellows.conformance;

import dev.bellows.benchmarks.answer.AnswerRow;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Row;

/** What a query gave. */
public sealed interface Outcome {
  record Success(List<Row> rows) implements Outcome {
    List<AnswerRow> answer() {
      return rows.stream().map(AnswerRow::of).toList();
    }

    @Override
    public String toString() {
      return rows.size() + " rows: " + rows.stream().limit(8).map(AnswerRow::of).toList();
    }
  }

  /**
   * A query that threw.
   *
   * @param condition Spark's innermost error condition, or the class of the root cause
   */
  record Failure(String condition, String message) implements Outcome {
    public static Failure of(Throwable thrown) {
      String condition = "";
      Throwable root = thrown;
      for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
        root = cause;
        if (cause instanceof SparkThrowable error) {
          condition = Objects.requireNonNullElse(error.getCondition(), condition);
        }
      }
      return new Failure(
          condition.isEmpty() ? root.getClass().getName() : condition,
          root.toString().replaceAll("\\s+", " "));
    }

    @Override
    public String toString() {
      return condition + " (" + message + ")";
    }
  }

  static Outcome of(Supplier<List<Row>> query) {
    try {
      return new Success(query.get());
    } catch (Exception | AssertionError | StackOverflowError e) {
      return Failure.of(e);
    }
  }
}
