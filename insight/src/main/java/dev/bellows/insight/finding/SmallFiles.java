package dev.bellows.insight.finding;

import dev.bellows.insight.event.Work;
import dev.bellows.insight.model.Action;
import dev.bellows.insight.model.Application;
import dev.bellows.insight.model.Query;
import dev.bellows.insight.text.Units;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Queries that read or wrote many files of little content. */
final class SmallFiles {
  private static final long MIN_FILES = 100;

  /** What Spark itself takes the opening of a file to be worth. */
  private static final long SMALL_BYTES = 4L << 20;

  private static final long GOOD_BYTES = 128L << 20;

  /** Spark does not time these. */
  private static final long MILLIS_TO_OPEN = 10;

  private static final long MILLIS_TO_CREATE = 25;

  private SmallFiles() {}

  static Optional<Finding> in(Application application) {
    return Costs.of(Action.of(application), action -> readCost(action) + writeCost(action))
        .finding(Finding.Kind.SMALL_FILES, SmallFiles::evidence, SmallFiles::change);
  }

  /** Spark does not count the bytes of vectored reads, so the records show which stages read. */
  private static long readCost(Action action) {
    return cost(
        action, read(action), MILLIS_TO_OPEN, work -> work.inputBytes() + work.inputRecords());
  }

  private static long writeCost(Action action) {
    return cost(action, written(action), MILLIS_TO_CREATE, Work::outputBytes);
  }

  private static long cost(
      Action action, Query.FileCount count, long millisEach, ToLongFunction<Work> bytes) {
    if (count.files() < MIN_FILES || count.bytes() / count.files() >= SMALL_BYTES) {
      return 0;
    }
    double allBytes = (double) Math.max(1, bytes.applyAsLong(action.work()));
    return action.stages().stream()
        .mapToLong(
            stage ->
                stage.toWall(
                    bytes.applyAsLong(stage.work()) / allBytes * count.files() * millisEach))
        .sum();
  }

  private static Query.FileCount read(Action action) {
    return total(action, Query::read, Work::inputBytes);
  }

  private static Query.FileCount written(Action action) {
    return total(action, Query::written, Work::outputBytes);
  }

  private static Query.FileCount total(
      Action action, Function<Query, Query.FileCount> count, ToLongFunction<Work> ofTasks) {
    long bytes = action.queries().stream().map(count).mapToLong(Query.FileCount::bytes).sum();
    return new Query.FileCount(
        action.queries().stream().map(count).mapToLong(Query.FileCount::files).sum(),
        bytes > 0 ? bytes : ofTasks.applyAsLong(action.work()));
  }

  private static boolean isMostlyReading(Action action) {
    return readCost(action) >= writeCost(action);
  }

  private static String evidence(Action action) {
    Query.FileCount count = isMostlyReading(action) ? read(action) : written(action);
    return "Query %d (%s) %s %s of %s on average."
        .formatted(
            action.queries().get(0).id(),
            action.name(),
            isMostlyReading(action) ? "read" : "wrote",
            Units.count(count.files(), "file"),
            Units.size(count.bytes() / count.files()));
  }

  private static String change(Action action) {
    return isMostlyReading(action)
        ? "Compact that input into about %s, and fix the job that writes it."
            .formatted(Units.count(read(action).bytes() / GOOD_BYTES + 1, "file"))
        : "Write about %s: repartition() by the partition columns first, or use the REBALANCE"
                .formatted(Units.count(written(action).bytes() / GOOD_BYTES + 1, "file"))
            + " hint, or partition by a column with fewer values.";
  }
}
