package dev.bellows.insight.finding;

import dev.bellows.insight.model.Application;
import dev.bellows.insight.model.Cluster;
import dev.bellows.insight.text.Units;
import java.util.List;
import java.util.Optional;

/** Slots that stood empty while jobs ran, beyond what skew and narrow stages explain. */
final class IdleExecutors {
  private static final long MIN_MILLIS = 5000;
  private static final double MIN_SHARE = 0.4;

  private IdleExecutors() {}

  static Optional<Finding> in(Application application) {
    Cluster cluster = application.cluster();
    long inJobs = application.millis() - application.driver().aloneMillis();
    double busy = Math.min(1, (double) cluster.busySlotMillis() / cluster.slotMillisInJobs());
    long explained =
        application.stages().stream()
            .mapToLong(stage -> Skew.cost(stage) + Partitions.costOfFew(stage))
            .sum();
    long cost = Math.round(inJobs * (1 - busy)) - explained;
    if (cluster.peakExecutors() < 2 || cost < Math.max(MIN_MILLIS, MIN_SHARE * inJobs)) {
      return Optional.empty();
    }
    long enough = Math.max(1, (long) Math.ceil(busy * cluster.peakExecutors()));
    String evidence =
        "While jobs ran, tasks used %s of the slots of up to %s."
            .formatted(Units.percent(busy), Units.count(cluster.peakExecutors(), "executor"));
    boolean isDynamic =
        Boolean.parseBoolean(application.setting("spark.dynamicAllocation.enabled", ""));
    String change =
        isDynamic
            ? "Lower spark.dynamicAllocation.maxExecutors towards %d, and executorIdleTimeout too."
                .formatted(enough)
            : "Lower spark.executor.instances towards %d, or set spark.dynamicAllocation.enabled=true."
                .formatted(enough);
    return Optional.of(new Finding(Finding.Kind.IDLE_EXECUTORS, cost, List.of(evidence), change));
  }
}
