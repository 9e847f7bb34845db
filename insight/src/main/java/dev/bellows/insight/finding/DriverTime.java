package dev.bellows.insight.finding;

import dev.bellows.insight.model.Application;
import dev.bellows.insight.model.Driver;
import dev.bellows.insight.model.Job;
import dev.bellows.insight.model.Query;
import dev.bellows.insight.model.Span;
import dev.bellows.insight.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Time in which no job ran, beyond what any application needs to start and to plan. */
final class DriverTime {
  private static final long USUAL_START_UP_MILLIS = 10_000;
  private static final long MIN_MILLIS = 5000;
  private static final double MIN_SHARE = 0.2;

  private DriverTime() {}

  static Optional<Finding> in(Application application) {
    Driver driver = application.driver();
    long cost = driver.aloneMillis() - Math.min(driver.startUpMillis(), USUAL_START_UP_MILLIS);
    if (cost < Math.max(MIN_MILLIS, MIN_SHARE * application.millis())) {
      return Optional.empty();
    }
    List<String> evidence = new ArrayList<>();
    evidence.add(
        "No job ran for %s, which is %s of the time."
            .formatted(
                Units.time(driver.aloneMillis()),
                Units.percent(driver.aloneMillis(), application.millis())));
    for (Driver.Pause pause : driver.longest()) {
      evidence.add(Units.time(pause.span().millis()) + " before " + pause.before() + ".");
    }
    return Optional.of(new Finding(Finding.Kind.DRIVER_TIME, cost, evidence, change(application)));
  }

  private static String change(Application application) {
    long inQueries = Span.covered(application.queries().stream().map(Query::span));
    long inTheirJobs =
        Span.covered(application.jobs().stream().filter(job -> job.queryId() >= 0).map(Job::span));
    return 2 * (inQueries - inTheirJobs) > application.driver().aloneMillis()
        ? "Most of it is inside queries, in planning, listing files and committing them. Run fewer"
            + " and larger queries, cut long plans with localCheckpoint(), and write fewer files."
        : "Move the work that the driver does there, such as loops over collect() or toPandas() and"
            + " calls to other services, into DataFrame operations. If it only waits, free the"
            + " executors with spark.dynamicAllocation.enabled=true or an earlier spark.stop().";
  }
}
