package dev.bellows.conformance;

import dev.bellows.benchmarks.answer.Precision;
import dev.bellows.conformance.Outcome.Failure;
import dev.bellows.conformance.Outcome.Success;
import java.util.Optional;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.classic.Dataset;

/** Two outcomes of one query that are not the same answer. */
public record Difference(Outcome spark, Outcome bellows, String detail) {
  public static Optional<Difference> between(
      Outcome spark, Outcome bellows, Dataset<Row> query, Precision precision) {
    if (spark instanceof Success expected && bellows instanceof Success actual) {
      return new Ties(query, precision)
          .difference(expected.answer(), actual.answer())
          .map(detail -> new Difference(spark, bellows, detail));
    }
    return inErrors(spark, bellows);
  }

  /** Compares only whether the two failed, and with which condition. */
  public static Optional<Difference> inErrors(Outcome spark, Outcome bellows) {
    return condition(spark).equals(condition(bellows))
        ? Optional.empty()
        : Optional.of(new Difference(spark, bellows, "the errors differ"));
  }

  /** No promise allows this. */
  public boolean failsOnlyWithBellows() {
    return spark instanceof Success && bellows instanceof Failure;
  }

  private static Optional<String> condition(Outcome outcome) {
    return outcome instanceof Failure failure ? Optional.of(failure.condition()) : Optional.empty();
  }

  @Override
  public String toString() {
    return "-- %.600s\n-- Spark:   %.600s\n-- Bellows: %.600s".formatted(detail, spark, bellows);
  }
}
