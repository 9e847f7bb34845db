package dev.bellows.insight.finding;

import dev.bellows.insight.event.Work;
import dev.bellows.insight.model.Application;
import dev.bellows.insight.model.Stage;
import dev.bellows.insight.text.Units;
import java.util.Optional;

/** Stages with too few tasks to fill the cluster, or so many that starting them is the work. */
final class Partitions {
  /** Splitting a shorter task gains little. */
  private static final long LONG_TASK_MILLIS = 5000;

  private static final long SHORT_TASK_MILLIS = 100;
  private static final long MANY_TASKS = 100;
  private static final int TASKS_PER_SLOT = 3;

  /** What even an empty task spends on setting up its operators and files. */
  private static final long SET_UP_MILLIS = 5;

  private Partitions() {}

  static Optional<Finding> tooFewIn(Application application) {
    return Costs.of(application.stages(), Partitions::costOfFew)
        .finding(Finding.Kind.TOO_FEW_PARTITIONS, Partitions::evidence, Partitions::more);
  }

  static Optional<Finding> tooManyIn(Application application) {
    return Costs.of(application.stages(), Partitions::costOfMany)
        .finding(Finding.Kind.TOO_MANY_PARTITIONS, Partitions::evidence, Partitions::fewer);
  }

  static long costOfFew(Stage stage) {
    long tasks = stage.succeeded().count();
    boolean ranAlone = stage.wallMillis() >= 0.75 * stage.span().millis();
    boolean isNarrow =
        stage.status() == Stage.Status.SUCCEEDED
            && stage.kind() != Stage.Kind.FUSED
            && 2 * tasks <= Math.round(stage.slots())
            && stage.succeeded().maxMillis() >= LONG_TASK_MILLIS;
    return ranAlone && isNarrow
        ? Math.round((stage.wallMillis() - Skew.cost(stage)) * (1 - tasks / stage.slots()))
        : 0;
  }

  private static long costOfMany(Stage stage) {
    long tasks = stage.endedTasks();
    if (tasks < Math.max(MANY_TASKS, 2 * wanted(stage))
        || stage.succeeded().medianMillis() >= SHORT_TASK_MILLIS) {
      return 0;
    }
    Work work = stage.work();
    long fixed =
        work.taskMillis() - work.runMillis() + Math.min(work.runMillis(), tasks * SET_UP_MILLIS);
    return stage.toWall(fixed * (1 - (double) wanted(stage) / tasks));
  }

  private static long wanted(Stage stage) {
    return TASKS_PER_SLOT * Math.round(stage.slots());
  }

  private static String evidence(Stage stage) {
    return Costs.about(stage)
        + "%s of %s on average, for %s."
            .formatted(
                Units.count(stage.endedTasks(), "task"),
                Units.time(stage.meanTaskMillis()),
                Units.count(Math.round(stage.slots()), "slot"));
  }

  private static String more(Stage stage) {
    return "Split it into about %d tasks: ".formatted(wanted(stage))
        + (stage.work().shuffleReadBytes() > 0
            ? "raise spark.sql.shuffle.partitions, and look for coalesce(), repartition(1) or a"
                + " window with no PARTITION BY."
            : "lower spark.sql.files.maxPartitionBytes, avoid gzip and coalesce(), give a JDBC"
                + " source numPartitions, or repartition() after reading.");
  }

  private static String fewer(Stage stage) {
    return "Use about %d tasks: ".formatted(wanted(stage))
        + (stage.work().shuffleReadBytes() > 0
            ? "lower spark.sql.shuffle.partitions or the count in repartition(), or let"
                + " spark.sql.adaptive.coalescePartitions.enabled merge them."
            : "coalesce() the input, or raise spark.sql.files.maxPartitionBytes.");
  }
}
