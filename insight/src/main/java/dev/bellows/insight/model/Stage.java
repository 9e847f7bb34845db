package dev.bellows.insight.model;

import dev.bellows.insight.event.Work;
import java.util.List;

/**
 * One attempt of a stage.
 *
 * @param jobId the job that ran it, or {@link Event#NONE}
 * @param leadMillis from its submission to the launch of its first task
 * @param wallMillis its part of the application's time: stages that run together share theirs
 * @param slots how many tasks the cluster could run at once meanwhile, on average
 * @param failedMillis the time of its tasks whose work was lost
 * @param spillingMillis the time of its tasks that spilled
 * @param operators those of a query's plan that it ran, as far as their metrics tell
 */
public record Stage(
    int id,
    int attempt,
    String name,
    long jobId,
    Status status,
    Kind kind,
    Span span,
    long leadMillis,
    long wallMillis,
    double slots,
    int executors,
    long endedTasks,
    long failedTasks,
    long failedMillis,
    long spillingMillis,
    Work work,
    TaskTimes succeeded,
    List<Operator> operators) {

  public enum Status {
    RUNNING,
    SUCCEEDED,
    FAILED
  }

  public enum Kind {
    ORDINARY,
    /** It runs Python code on an RDD. */
    PYTHON,
    /** Bellows runs it as one task on all cores. */
    FUSED
  }

  public String label() {
    return attempt == 0 ? String.valueOf(id) : id + "." + attempt;
  }

  public long meanTaskMillis() {
    return endedTasks == 0 ? 0 : work.taskMillis() / endedTasks;
  }

  /** What some of the time of its tasks comes to in the application's time. */
  public long toWall(double taskMillis) {
    return Math.round(wallMillis * Math.min(1, taskMillis / Math.max(1, work.taskMillis())));
  }
}
