package dev.bellows.insight.finding;

import dev.bellows.insight.event.Work;
import dev.bellows.insight.model.Application;
import dev.bellows.insight.model.Stage;
import dev.bellows.insight.text.Units;
import java.util.Optional;

/** Stages that lost much of their time to the garbage collector. */
final class GcPressure {
  private static final double MIN_SHARE = 0.1;
  private static final double USUAL_SHARE = 0.05;

  private GcPressure() {}

  static Optional<Finding> in(Application application) {
    return Costs.of(application.stages(), GcPressure::cost)
        .finding(Finding.Kind.GC_PRESSURE, GcPressure::evidence, stage -> change(application));
  }

  static String moreMemory(Application application) {
    String key = "spark." + whereTasksRun(application) + ".memory";
    return "raise " + key + " from " + application.setting(key, "its default");
  }

  private static long cost(Stage stage) {
    Work work = stage.work();
    return work.gcMillis() < MIN_SHARE * work.runMillis()
        ? 0
        : stage.toWall(work.gcMillis() - USUAL_SHARE * work.runMillis());
  }

  private static String evidence(Stage stage) {
    Work work = stage.work();
    return Costs.about(stage)
        + "its tasks were paused for %s of their %s (%s)."
            .formatted(
                Units.time(work.gcMillis()),
                Units.time(work.runMillis()),
                Units.percent(work.gcMillis(), work.runMillis()));
  }

  private static String change(Application application) {
    return "Cache less, run fewer tasks in each JVM, or %s. To see what fills the heap, add"
            .formatted(moreMemory(application))
        + " -Xlog:gc*:stdout:time,uptime,level,tags to spark.%s.extraJavaOptions."
            .formatted(whereTasksRun(application));
  }

  private static String whereTasksRun(Application application) {
    return application.setting("spark.master", "").matches("local(\\[.*)?") ? "driver" : "executor";
  }
}
