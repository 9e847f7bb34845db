package dev.bellows.insight.finding;

import dev.bellows.insight.event.Task;
import dev.bellows.insight.model.Application;
import dev.bellows.insight.model.Stage;
import dev.bellows.insight.model.TaskTimes;
import dev.bellows.insight.text.Units;
import java.util.Optional;

/** Stages that waited for a few slow tasks while other slots stood empty. */
final class Skew {
  private Skew() {}

  static Optional<Finding> in(Application application) {
    return Costs.of(application.stages(), Skew::cost)
        .finding(Finding.Kind.SKEW, Skew::evidence, Skew::change);
  }

  /** The time by which the skewed tasks outlasted an even spread of the same work. */
  static long cost(Stage stage) {
    TaskTimes times = stage.succeeded();
    if (times.skewed().isEmpty()) {
      return 0;
    }
    double even = stage.work().taskMillis() / Math.min(stage.slots(), (double) times.count());
    double ownShare = (double) stage.wallMillis() / Math.max(1, stage.span().millis());
    long lastFinish = times.skewed().stream().mapToLong(Task::finished).max().orElseThrow();
    double tail = lastFinish - stage.span().start() - stage.leadMillis() - even;
    double excess = (double) (times.maxMillis() - times.medianMillis());
    return Math.round(Math.max(0, Math.min(tail, excess)) * ownShare);
  }

  private static String evidence(Stage stage) {
    TaskTimes times = stage.succeeded();
    Task slowest = times.skewed().get(0);
    return Costs.about(stage)
        + "task %d on executor %s took %s for %s. The median of %s took %s for %s."
            .formatted(
                slowest.id(),
                slowest.executor(),
                Units.time(slowest.millis()),
                Units.count(slowest.work().recordsRead(), "record"),
                Units.count(times.count(), "task"),
                Units.time(times.medianMillis()),
                Units.count(times.medianRecords()));
  }

  private static String change(Stage stage) {
    Task slowest = stage.succeeded().skewed().get(0);
    if (slowest.work().recordsRead() <= 2 * stage.succeeded().medianRecords()) {
      return "The slow task read no more than the others. Look for records that are costly to"
          + " process, or for a slow machine, against which spark.speculation=true helps.";
    }
    return slowest.work().shuffleReadRecords() > slowest.work().inputRecords()
        ? "A few keys hold most of the rows. Filter out null or default keys, or add a salt to the"
            + " key. For a join, broadcast the small side, or keep spark.sql.adaptive.enabled and"
            + " lower spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes."
        : "One input is much larger than the others. Store it in a form that can be split (not"
            + " gzip), lower spark.sql.files.maxPartitionBytes, or repartition() after reading.";
  }
}
