package dev.bellows.insight.finding;

import dev.bellows.insight.model.Application;
import dev.bellows.insight.model.Failure;
import dev.bellows.insight.model.Job;
import dev.bellows.insight.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Work that was lost to failed tasks, and jobs that failed altogether. */
final class Retries {
  private static final int SHOWN = 3;

  private Retries() {}

  static Optional<Finding> in(Application application) {
    List<Job> failedJobs = application.jobs().stream().filter(Job::hasFailed).toList();
    if (application.failures().isEmpty() && failedJobs.isEmpty()) {
      return Optional.empty();
    }
    Set<Long> failedIds =
        failedJobs.stream().map(job -> (long) job.id()).collect(Collectors.toSet());
    long cost =
        application.stages().stream()
            .mapToLong(
                stage ->
                    failedIds.contains(stage.jobId())
                        ? stage.wallMillis()
                        : stage.toWall((double) stage.failedMillis()))
            .sum();
    List<String> evidence = new ArrayList<>();
    application.failures().stream().limit(SHOWN).map(Retries::evidence).forEach(evidence::add);
    failedJobs.stream()
        .limit(SHOWN)
        .forEach(
            job -> evidence.add("Job " + job.id() + " failed: " + job.failure().orElseThrow()));
    return Optional.of(new Finding(Finding.Kind.FAILURES, cost, evidence, change(application)));
  }

  private static String evidence(Failure failure) {
    return "%s failed, first in stage %d on executor %s: %s"
        .formatted(
            Units.count(failure.tasks(), "task"),
            failure.firstStage(),
            failure.executor(),
            failure.reason());
  }

  private static String change(Application application) {
    String reason = application.failures().stream().findFirst().map(Failure::reason).orElse("");
    if (reason.contains("OutOfMemory")) {
      return "Use more partitions, or " + GcPressure.moreMemory(application) + ".";
    } else if (reason.contains("executor")) {
      return "Executors died. If their containers were killed for memory, raise"
          + " spark.executor.memoryOverhead. If they were taken away, keep their shuffle data with"
          + " spark.shuffle.service.enabled=true or spark.decommission.enabled=true.";
    }
    return "Fix the error above, or handle the records that cause it. If it comes from another"
        + " service, retry the call inside the task, so that the task's other work is kept.";
  }
}
