package dev.bellows.insight.log;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import dev.bellows.insight.event.Event;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the events of one log from Spark's JSON, which has kept these names since 2.2. */
final class EventParser {
  private static final String SQL = "org.apache.spark.sql.execution.ui.SparkListener";

  private static final Fields SMALL =
      Fields.named(
          "Spark Version",
          "Rollover Number",
          "App ID",
          "App Name",
          "Timestamp",
          "Executor ID",
          "Executor Info",
          "Total Cores",
          "executionId",
          "time",
          "accumUpdates");
  private static final Fields ENVIRONMENT = Fields.named().andAllOf("Spark Properties");

  private final List<String> gaps = new ArrayList<>();
  private boolean withBellows;
  private long lastPart = Event.NONE;

  /** Reads the rest of an event, if it is of a type that the model needs. */
  Optional<Event> parse(String type, JsonParser parser) throws IOException {
    return Optional.ofNullable(
        switch (type) {
          case "SparkListenerTaskEnd" -> TaskJson.ended(parser);
          case "SparkListenerStageSubmitted" -> new Event.StageSubmitted(StageJson.read(parser));
          case "SparkListenerStageCompleted" -> new Event.StageCompleted(StageJson.read(parser));
          case "SparkListenerJobStart" -> JobJson.started(parser);
          case "SparkListenerJobEnd" -> JobJson.ended(parser);
          case SQL + "SQLExecutionStart" -> new QueryJson(parser, withBellows).started();
          case SQL + "SQLAdaptiveExecutionUpdate" -> new QueryJson(parser, withBellows).replanned();
          case SQL + "DriverAccumUpdates" -> measured(SMALL.rest(parser));
          case SQL + "SQLExecutionEnd" -> queryEnded(SMALL.rest(parser));
          case "SparkListenerExecutorAdded" -> added(SMALL.rest(parser));
          case "SparkListenerExecutorRemoved" -> removed(SMALL.rest(parser));
          case "SparkListenerEnvironmentUpdate" -> configured(ENVIRONMENT.rest(parser));
          case "SparkListenerApplicationStart" -> started(SMALL.rest(parser));
          case "SparkListenerApplicationEnd" ->
              new Event.ApplicationEnded(time(SMALL.rest(parser)));
          case "SparkListenerLogStart", "DBCEventLoggingListenerMetadata" ->
              partStarted(SMALL.rest(parser));
          default -> null;
        });
  }

  List<String> gaps() {
    return gaps;
  }

  /** Databricks numbers its parts here, and not in their names. */
  private Event partStarted(JsonNode json) {
    long part = json.path("Rollover Number").asLong(Event.NONE);
    if (lastPart != Event.NONE && part > lastPart + 1) {
      gaps.add("part " + (lastPart + 1) + " is missing");
    }
    lastPart = Math.max(lastPart, part);
    return new Event.LogStarted(json.path("Spark Version").asText());
  }

  private static Event started(JsonNode json) {
    return new Event.ApplicationStarted(
        json.path("App ID").asText(), json.path("App Name").asText(), time(json));
  }

  private Event configured(JsonNode json) {
    Map<String, String> settings = new HashMap<>();
    json.path("Spark Properties")
        .properties()
        .forEach(entry -> settings.put(entry.getKey(), entry.getValue().asText()));
    withBellows = settings.getOrDefault("spark.plugins", "").contains("BellowsPlugin");
    return new Event.Configured(settings);
  }

  private static Event added(JsonNode json) {
    return new Event.ExecutorAdded(
        json.path("Executor ID").asText(),
        json.path("Executor Info").path("Total Cores").asInt(),
        time(json));
  }

  private static Event removed(JsonNode json) {
    return new Event.ExecutorRemoved(json.path("Executor ID").asText(), time(json));
  }

  private static Event measured(JsonNode json) {
    Map<Long, Long> metrics = new HashMap<>();
    json.path("accumUpdates")
        .forEach(pair -> metrics.put(pair.path(0).asLong(), pair.path(1).asLong()));
    return new Event.QueryMeasured(json.path("executionId").asLong(), metrics);
  }

  private static Event queryEnded(JsonNode json) {
    return new Event.QueryEnded(
        json.path("executionId").asLong(), json.path("time").asLong(Event.NONE));
  }

  private static long time(JsonNode json) {
    return json.path("Timestamp").asLong(Event.NONE);
  }
}
