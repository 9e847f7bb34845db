package dev.bellows.ui;

import dev.bellows.insight.event.Event;
import dev.bellows.insight.event.Outcome;
import dev.bellows.insight.event.Task;
import dev.bellows.insight.event.Work;
import dev.bellows.interop.Scala;
import org.apache.spark.ExceptionFailure;
import org.apache.spark.ExecutorLostFailure;
import org.apache.spark.FetchFailed;
import org.apache.spark.Resubmitted$;
import org.apache.spark.Success$;
import org.apache.spark.TaskCommitDenied;
import org.apache.spark.TaskEndReason;
import org.apache.spark.TaskKilled;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.TaskInfo;

/** Converts the end of one of Spark's tasks. */
final class SparkTasks {
  private SparkTasks() {}

  static Event ended(SparkListenerTaskEnd event) {
    TaskInfo info = event.taskInfo();
    long millis = Math.max(0, info.finishTime() - info.launchTime());
    Work work =
        event.taskMetrics() == null ? Work.lasting(millis) : work(millis, event.taskMetrics());
    return new Event.TaskEnded(
        event.stageId(),
        event.stageAttemptId(),
        new Task(info.taskId(), info.index(), info.executorId(), info.launchTime(), work),
        outcome(event.reason()));
  }

  private static Work work(long millis, TaskMetrics metrics) {
    return new Work(
        millis,
        metrics.executorRunTime(),
        metrics.executorCpuTime(),
        metrics.jvmGCTime(),
        metrics.inputMetrics().bytesRead(),
        metrics.inputMetrics().recordsRead(),
        metrics.shuffleReadMetrics().totalBytesRead(),
        metrics.shuffleReadMetrics().recordsRead(),
        metrics.shuffleWriteMetrics().bytesWritten(),
        metrics.outputMetrics().bytesWritten(),
        metrics.diskBytesSpilled());
  }

  private static Outcome outcome(TaskEndReason reason) {
    if (reason instanceof Success$) {
      return Outcome.SUCCESS;
    } else if (reason instanceof TaskKilled || reason instanceof TaskCommitDenied) {
      return Outcome.KILLED;
    } else if (reason instanceof Resubmitted$) {
      return Outcome.RESUBMITTED;
    } else if (reason instanceof ExceptionFailure failure) {
      return Outcome.exception(failure.className(), String.valueOf(failure.description()));
    } else if (reason instanceof ExecutorLostFailure lost) {
      return Outcome.executorLost(Scala.optional(lost.reason()).orElse(""));
    } else if (reason instanceof FetchFailed fetch) {
      return Outcome.fetchFailed(fetch.bmAddress() == null ? "" : fetch.bmAddress().executorId());
    }
    return Outcome.failure(reason.getClass().getSimpleName().replace("$", ""));
  }
}
