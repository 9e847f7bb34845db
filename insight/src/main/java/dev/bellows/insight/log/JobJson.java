package dev.bellows.insight.log;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import dev.bellows.insight.event.Event;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;

/** Reads the events of jobs. */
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
}
