package dev.bellows.insight.finding;

import dev.bellows.insight.event.Work;
import dev.bellows.insight.model.Application;
import dev.bellows.insight.model.Stage;
import dev.bellows.insight.text.Units;
import java.util.Optional;

/** Stages whose tasks wrote their data to disk and read it back, for want of memory. */
final class Spill {
  /** Spark does not time a spill. A task that spills all its data is taken to lose this much. */
  private static final double LOST_SHARE = 1.0 / 3;

  private Spill() {}

  static Optional<Finding> in(Application application) {
    return Costs.of(application.stages(), Spill::cost)
        .finding(Finding.Kind.SPILL, Spill::evidence, stage -> change(application, stage));
  }

  private static long cost(Stage stage) {
    Work work = stage.work();
    double spillingShare = (double) stage.spillingMillis() / Math.max(1, work.taskMillis());
    double handled =
        spillingShare
            * Math.max(work.inputBytes() + work.shuffleReadBytes(), work.shuffleWriteBytes());
    double spilledShare = Math.min(1, work.spilledBytes() / Math.max(1, handled));
    return stage.toWall(LOST_SHARE * spilledShare * stage.spillingMillis());
  }

  private static String evidence(Stage stage) {
    return Costs.about(stage)
        + "%s spilled %s to disk, and read %s."
            .formatted(
                Units.count(stage.endedTasks(), "task"),
                Units.size(stage.work().spilledBytes()),
                Units.size(stage.work().inputBytes() + stage.work().shuffleReadBytes()));
  }

  private static String change(Application application, Stage stage) {
    String split =
        stage.work().shuffleReadBytes() > 0
            ? "raise spark.sql.shuffle.partitions, or the count in repartition(), to %d, and lower"
                    .formatted(4 * stage.endedTasks())
                + " spark.sql.adaptive.advisoryPartitionSizeInBytes if AQE merges them again"
            : "lower spark.sql.files.maxPartitionBytes to a quarter, or use more input partitions";
    return "Give each task less data: "
        + split
        + ". Or "
        + GcPressure.moreMemory(application)
        + ".";
  }
}
