package dev.bellows.insight.model;

import dev.bellows.insight.event.Event;
import dev.bellows.insight.event.Outcome;
import dev.bellows.insight.event.StageFacts;
import dev.bellows.insight.event.Task;
import dev.bellows.insight.event.Work;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Sums up the tasks of one attempt of a stage. */
final class StageRecorder {
  private final int id;
  private final int attempt;
  private final long jobId;
  private final Clock.Reading start;
  private final TaskTimes succeeded = new TaskTimes();
  private Clock.@Nullable Reading end;
  private String name;
  private Stage.Status status = Stage.Status.RUNNING;
  private Stage.Kind kind = Stage.Kind.ORDINARY;
  private @Nullable Set<String> executorIds = new HashSet<>();
  private int executors;
  private long firstLaunch = Long.MAX_VALUE;
  private long endedTasks;
  private long failedTasks;
  private long failedMillis;
  private long spillingMillis;
  private Work work = Work.NONE;
  private List<Operator> operators = List.of();

  StageRecorder(int id, int attempt, Optional<Job> job, Clock.Reading start) {
    this.id = id;
    this.attempt = attempt;
    jobId = job.map(it -> (long) it.id()).orElse(Event.NONE);
    name = job.filter(it -> it.queryId() != Event.NONE).map(Job::name).orElse("");
    this.start = start;
  }

  void describe(StageFacts facts) {
    // A query's stages are named for a line of Spark's thread pool, so they take the query's name.
    if (name.isEmpty()) {
      name = Secrets.excerpt(facts.name());
    }
    if (facts.rdds().contains("PythonRDD")) {
      kind = Stage.Kind.PYTHON;
    } else if (facts.tasks() == 1 && facts.rdds().contains("FusedRdd")) {
      kind = Stage.Kind.FUSED;
    }
  }

  void add(Task task, Outcome.Kind outcome, SplittableRandom random) {
    if (outcome == Outcome.Kind.FAILED || outcome == Outcome.Kind.RESUBMITTED) {
      failedTasks++;
      failedMillis += task.millis();
    }
    if (outcome == Outcome.Kind.RESUBMITTED) {
      return;
    }
    endedTasks++;
    firstLaunch = Math.min(firstLaunch, task.launched());
    work = work.plus(task.work());
    spillingMillis += task.work().spilledBytes() > 0 ? task.millis() : 0;
    if (executorIds != null && executorIds.add(task.executor())) {
      executors++;
    }
    if (outcome == Outcome.Kind.SUCCEEDED) {
      succeeded.add(task, random);
    }
  }

  void complete(StageFacts facts, Clock.Reading now) {
    describe(facts);
    status = facts.failure().isPresent() ? Stage.Status.FAILED : Stage.Status.SUCCEEDED;
    end = now;
    executorIds = null;
  }

  void setOperators(List<Operator> operators) {
    this.operators = operators;
  }

  void stop(Clock.Reading now) {
    end = now;
  }

  boolean isComplete() {
    return status != Stage.Status.RUNNING;
  }

  int id() {
    return id;
  }

  boolean isFused() {
    return kind == Stage.Kind.FUSED;
  }

  long jobId() {
    return jobId;
  }

  Work work() {
    return work;
  }

  /** How much a report would lose without it. */
  long worth() {
    return end == null ? Long.MAX_VALUE : end.time() - start.time();
  }

  Stage snapshot(Clock.Reading now) {
    Clock.Reading last = end == null ? now : end;
    Span span = new Span(start.time(), last.time());
    // A log that lacks its executors still shows how many tasks ran at once.
    double slotMillis =
        Math.max(last.slotMillis() - start.slotMillis(), (double) work.taskMillis());
    return new Stage(
        id,
        attempt,
        name,
        jobId,
        status,
        kind,
        span,
        Math.max(0, Math.min(firstLaunch, span.end()) - span.start()),
        Math.round(last.sharedMillis() - start.sharedMillis()),
        Math.max(1, slotMillis / Math.max(1, span.millis())),
        executors,
        endedTasks,
        failedTasks,
        failedMillis,
        spillingMillis,
        work,
        succeeded,
        operators);
  }
}
