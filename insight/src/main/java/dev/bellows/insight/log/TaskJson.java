package dev.bellows.insight.log;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import dev.bellows.insight.event.Event;
import dev.bellows.insight.event.Outcome;
import dev.bellows.insight.event.Task;
import dev.bellows.insight.event.Work;
import java.io.IOException;

/** Reads the end of a task. */
final class TaskJson {
  private static final Fields FIELDS =
      Fields.named(
          "Stage ID",
          "Stage Attempt ID",
          "Task End Reason",
          "Reason",
          "Class Name",
          "Description",
          "Loss Reason",
          "Block Manager Address",
          "Task Info",
          "Task ID",
          "Index",
          "Executor ID",
          "Launch Time",
          "Finish Time",
          "Task Metrics",
          "Executor Run Time",
          "Executor CPU Time",
          "JVM GC Time",
          "Disk Bytes Spilled",
          "Shuffle Read Metrics",
          "Remote Bytes Read",
          "Local Bytes Read",
          "Total Records Read",
          "Shuffle Write Metrics",
          "Shuffle Bytes Written",
          "Input Metrics",
          "Bytes Read",
          "Records Read",
          "Output Metrics",
          "Bytes Written");

  private TaskJson() {}

  static Event ended(JsonParser parser) throws IOException {
    JsonNode json = FIELDS.rest(parser);
    JsonNode info = json.path("Task Info");
    long launched = info.path("Launch Time").asLong();
    long millis = launched > 0 ? Math.max(0, info.path("Finish Time").asLong() - launched) : 0;
    return new Event.TaskEnded(
        json.path("Stage ID").asInt(),
        json.path("Stage Attempt ID").asInt(),
        new Task(
            info.path("Task ID").asLong(),
            info.path("Index").asInt(),
            info.path("Executor ID").asText(),
            launched,
            work(millis, json.path("Task Metrics"))),
        outcome(json.path("Task End Reason")));
  }

  private static Work work(long millis, JsonNode metrics) {
    JsonNode input = metrics.path("Input Metrics");
    JsonNode shuffle = metrics.path("Shuffle Read Metrics");
    return new Work(
        millis,
        metrics.path("Executor Run Time").asLong(),
        metrics.path("Executor CPU Time").asLong(),
        metrics.path("JVM GC Time").asLong(),
        input.path("Bytes Read").asLong(),
        input.path("Records Read").asLong(),
        shuffle.path("Remote Bytes Read").asLong() + shuffle.path("Local Bytes Read").asLong(),
        shuffle.path("Total Records Read").asLong(),
        metrics.path("Shuffle Write Metrics").path("Shuffle Bytes Written").asLong(),
        metrics.path("Output Metrics").path("Bytes Written").asLong(),
        metrics.path("Disk Bytes Spilled").asLong());
  }

  private static Outcome outcome(JsonNode end) {
    String reason = end.path("Reason").asText();
    return switch (reason) {
      case "Success" -> Outcome.SUCCESS;
      case "TaskKilled", "TaskCommitDenied" -> Outcome.KILLED;
      case "Resubmitted" -> Outcome.RESUBMITTED;
      case "ExceptionFailure" ->
          Outcome.exception(end.path("Class Name").asText(), end.path("Description").asText());
      case "ExecutorLostFailure" -> Outcome.executorLost(end.path("Loss Reason").asText());
      case "FetchFailed" ->
          Outcome.fetchFailed(end.path("Block Manager Address").path("Executor ID").asText());
      default -> Outcome.failure(reason);
    };
  }
}
