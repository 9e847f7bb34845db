package dev.bellows.conformance;

import dev.bellows.offload.PlanReport;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.execution.SparkPlan;

/** One run of a query, under the settings that its session has at the time. */
public record Execution(Outcome outcome, PlanReport report) {
  private static final long LIMIT_SECONDS = 120;

  public static Execution of(Dataset<Row> query) {
    // A query that hangs is cancelled, and so shows as a difference.
    CompletableFuture<Void> watchdog =
        CompletableFuture.runAsync(
            query.sparkSession().sparkContext()::cancelAllJobs,
            CompletableFuture.delayedExecutor(LIMIT_SECONDS, TimeUnit.SECONDS));
    Outcome outcome = Outcome.of(query::collectAsList);
    watchdog.cancel(false);
    return new Execution(
        outcome,
        plan(query)
            .map(PlanReport::of)
            .orElse(new PlanReport(0, false, 0, List.of(), List.of(), List.of())));
  }

  /** None if planning fails, as it does when Spark folds a bad constant. */
  public static Optional<SparkPlan> plan(Dataset<Row> query) {
    try {
      return Optional.of(query.queryExecution().executedPlan());
    } catch (Exception | AssertionError | StackOverflowError e) {
      return Optional.empty();
    }
  }
}
