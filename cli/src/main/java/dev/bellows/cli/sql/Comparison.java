package dev.bellows.cli.sql;

import com.google.common.collect.Iterators;
import dev.bellows.benchmarks.answer.AnswerComparison;
import dev.bellows.benchmarks.answer.AnswerRow;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SparkSession;

/** One query run with Bellows and on plain Spark. */
record Comparison(Execution bellows, Execution plain, Optional<String> difference) {
  private static final String ENABLED = "spark.bellows.enabled";

  static Comparison run(SparkSession spark, String query) {
    Execution plain = onPlainSpark(spark, () -> Execution.of(() -> spark.sql(query)));
    Execution bellows = Execution.of(() -> spark.sql(query));
    return new Comparison(
        bellows, plain, onPlainSpark(spark, () -> difference(spark, plain, bellows)));
  }

  static void warmUp(SparkSession spark, String query) {
    onPlainSpark(spark, () -> Execution.of(() -> spark.sql(query)));
    Execution.of(() -> spark.sql(query));
  }

  String summary() {
    return String.format(
        Locale.ROOT,
        "Spark %s, Bellows %s: %.2fx. %s",
        plain.time(),
        bellows.time(),
        plain.seconds() / bellows.seconds(),
        verdict());
  }

  private String verdict() {
    QueryShape shape = shape(plain);
    if (difference.isPresent()) {
      return "The answers differ: "
          + difference.get()
          + (shape.mayChangeBetweenRuns()
              ? "\nThe query uses random values or the clock, so two runs on Spark may differ too."
              : "");
    }
    return shape.order().hasHiddenKey() && !plain.answer().equals(bellows.answer())
        ? "The answers are equal, but for an order that cannot be checked: select the sort keys."
        : "The answers are equal.";
  }

  private static Optional<String> difference(
      SparkSession spark, Execution plain, Execution bellows) {
    String expectedColumns = plain.dataset().schema().catalogString();
    String columns = bellows.dataset().schema().catalogString();
    if (!columns.equals(expectedColumns)) {
      return Optional.of("the columns are " + columns + ", where Spark has " + expectedColumns);
    }
    QueryShape shape = shape(plain);
    return new AnswerComparison(
            shape.order().columns(), shape.precision(), shape.uncut().map(p -> rows(spark, p)))
        .difference(plain.answer(), bellows.answer());
  }

  /** One partition at a time: a query without its LIMIT may be a whole table. */
  private static Iterable<AnswerRow> rows(SparkSession spark, LogicalPlan plan) {
    return () -> Iterators.transform(Dataset.ofRows(spark, plan).toLocalIterator(), AnswerRow::of);
  }

  private static QueryShape shape(Execution execution) {
    return new QueryShape(execution.dataset().queryExecution().analyzed());
  }

  /** In the same session, so that both sides see the script's views and settings. */
  private static <T> T onPlainSpark(SparkSession spark, Supplier<T> work) {
    String enabled = spark.conf().get(ENABLED, "true");
    spark.conf().set(ENABLED, false);
    try {
      return work.get();
    } finally {
      spark.conf().set(ENABLED, enabled);
    }
  }
}
