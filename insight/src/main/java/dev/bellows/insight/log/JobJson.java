package dev.bellows.insight.log;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import dev.bellows.insight.event.Event;
import dev.bellows.insight.event.StageFacts;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Reads the events of jobs and stages. */
final class JobJson {
  private static final Fields JOB =
      Fields.named(
          "Job ID",
          "Submission Time",
          "Completion Time",
          "Stage Infos",
          "Stage ID",
          "Stage Name",
          "Properties",
          "spark.sql.execution.id",
          "spark.job.description",
          "Job Result",
          "Result",
          "Exception",
          "Message");
  private static final Fields STAGE =
      Fields.named(
          "Stage Info",
          "Stage ID",
          "Stage Attempt ID",
          "Stage Name",
          "Number of Tasks",
          "Submission Time",
          "Completion Time",
          "Failure Reason",
          "RDD Info",
          "Name",
          "Accumulables",
          "ID",
          "Value");

  private JobJson() {}

  static Event started(JsonParser parser) throws IOException {
    JsonNode json = JOB.rest(parser);
    TreeMap<Integer, String> stages = new TreeMap<>();
    json.path("Stage Infos")
        .forEach(
            stage -> stages.put(stage.path("Stage ID").asInt(), stage.path("Stage Name").asText()));
    JsonNode properties = json.path("Properties");
    return new Event.JobStarted(
        json.path("Job ID").asInt(),
        properties
            .path("spark.job.description")
            .asText(stages.isEmpty() ? "" : stages.lastEntry().getValue()),
        List.copyOf(stages.keySet()),
        properties.path("spark.sql.execution.id").asLong(Event.NONE),
        json.path("Submission Time").asLong(Event.NONE));
  }

  static Event ended(JsonParser parser) throws IOException {
    JsonNode json = JOB.rest(parser);
    JsonNode result = json.path("Job Result");
    return new Event.JobEnded(
        json.path("Job ID").asInt(),
        result.path("Result").asText().equals("JobFailed")
            ? Optional.of(result.path("Exception").path("Message").asText())
            : Optional.empty(),
        json.path("Completion Time").asLong(Event.NONE));
  }

  static StageFacts stage(JsonParser parser) throws IOException {
    JsonNode json = STAGE.rest(parser).path("Stage Info");
    Map<Long, Long> metrics = new HashMap<>();
    json.path("Accumulables")
        .forEach(metric -> metrics.put(metric.path("ID").asLong(), metric.path("Value").asLong()));
    return new StageFacts(
        json.path("Stage ID").asInt(),
        json.path("Stage Attempt ID").asInt(),
        json.path("Stage Name").asText(),
        json.path("Number of Tasks").asInt(),
        json.path("Submission Time").asLong(Event.NONE),
        json.path("Completion Time").asLong(Event.NONE),
        Optional.ofNullable(json.path("Failure Reason").textValue()),
        json.path("RDD Info").findValuesAsText("Name"),
        metrics);
  }
}
