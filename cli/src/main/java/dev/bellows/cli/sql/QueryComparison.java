package dev.bellows.cli.sql;

import dev.bellows.benchmarks.answer.QueryShape;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.classic.SparkSession;

/** One query run with Bellows and on plain Spark. */
record QueryComparison(Execution bellows, Execution plain, Optional<String> difference) {
  private static final String ENABLED = "spark.bellows.enabled";

  static QueryComparison run(SparkSession spark, String query) {
    Execution plain = onPlainSpark(spark, () -> Execution.of(() -> spark.sql(query)));
    Execution bellows = Execution.of(() -> spark.sql(query));
    return new QueryComparison(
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
    QueryShape shape = QueryShape.of(plain.dataset());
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
    return QueryShape.of(plain.dataset())
        .comparison(spark)
        .difference(plain.answer(), bellows.answer());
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
