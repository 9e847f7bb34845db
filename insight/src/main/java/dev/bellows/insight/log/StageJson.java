package dev.bellows.insight.log;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.bellows.insight.event.Event;
import dev.bellows.insight.event.StageFacts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the event of a stage. Each has dozens of metrics, so no JSON tree is built. */
final class StageJson {
  private final List<String> rddNames = new ArrayList<>();
  private final Map<Long, Long> metrics = new HashMap<>();
  private int id;
  private int attempt;
  private int tasks;
  private String stageName = "";
  private long submitted = Event.NONE;
  private long completed = Event.NONE;
  private Optional<String> failure = Optional.empty();

  private StageJson() {}

  static StageFacts read(JsonParser parser) throws IOException {
    StageJson stage = new StageJson();
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      if (parser.nextToken() == JsonToken.START_OBJECT && name.equals("Stage Info")) {
        stage.readInfo(parser);
      }
      parser.skipChildren();
    }
    return stage.facts();
  }

  private StageFacts facts() {
    return new StageFacts(
        id, attempt, stageName, tasks, submitted, completed, failure, rddNames, metrics);
  }

  private void readInfo(JsonParser parser) throws IOException {
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      boolean isArray = parser.nextToken() == JsonToken.START_ARRAY;
      switch (name) {
        case "Stage ID" -> id = parser.getValueAsInt();
        case "Stage Attempt ID" -> attempt = parser.getValueAsInt();
        case "Stage Name" -> stageName = parser.getValueAsString("");
        case "Number of Tasks" -> tasks = parser.getValueAsInt();
        case "Submission Time" -> submitted = parser.getValueAsLong(Event.NONE);
        case "Completion Time" -> completed = parser.getValueAsLong(Event.NONE);
        case "Failure Reason" -> failure = Optional.ofNullable(parser.getValueAsString());
        case "RDD Info" -> {
          while (isArray && parser.nextToken() == JsonToken.START_OBJECT) {
            readRdd(parser);
          }
        }
        case "Accumulables" -> {
          while (isArray && parser.nextToken() == JsonToken.START_OBJECT) {
            readMetric(parser);
          }
        }
        default -> {}
      }
      parser.skipChildren();
    }
  }

  private void readRdd(JsonParser parser) throws IOException {
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      if (name.equals("Name")) {
        rddNames.add(parser.getValueAsString(""));
      }
      parser.skipChildren();
    }
  }

  private void readMetric(JsonParser parser) throws IOException {
    long metricId = 0;
    long value = 0;
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      if (name.equals("ID")) {
        metricId = parser.getValueAsLong();
      } else if (name.equals("Value")) {
        value = parser.getValueAsLong();
      }
      parser.skipChildren();
    }
    metrics.put(metricId, value);
  }
}
