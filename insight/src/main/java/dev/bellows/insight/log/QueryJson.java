package dev.bellows.insight.log;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.bellows.insight.event.Event;
import dev.bellows.insight.event.PlanNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads an event that holds a plan. Plans can be most of a log, so no JSON tree is built. */
final class QueryJson {
  private long id;
  private long rootId = Event.NONE;
  private long time = Event.NONE;
  private String description = "";
  private String explanation = "";
  private PlanNode plan = PlanNode.NONE;

  QueryJson(JsonParser parser, boolean needsExplanation) throws IOException {
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      switch (name) {
        case "executionId" -> id = parser.getValueAsLong();
        case "rootExecutionId" ->
            rootId = parser.currentToken().isNumeric() ? parser.getLongValue() : Event.NONE;
        case "time" -> time = parser.getValueAsLong();
        case "description" -> description = parser.getValueAsString("");
        case "physicalPlanDescription" ->
            explanation = needsExplanation ? parser.getValueAsString("") : "";
        case "sparkPlanInfo" -> plan = node(parser);
        default -> {}
      }
      parser.skipChildren();
    }
  }

  Event started() {
    return new Event.QueryStarted(
        id, rootId < 0 ? id : rootId, description, plan, explanation, time);
  }

  Event replanned() {
    return new Event.QueryReplanned(id, plan, explanation);
  }

  private static PlanNode node(JsonParser parser) throws IOException {
    if (!parser.isExpectedStartObjectToken()) {
      return PlanNode.NONE;
    }
    String nodeName = "";
    String text = "";
    List<PlanNode.Metric> metrics = new ArrayList<>();
    List<PlanNode> children = new ArrayList<>();
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      boolean isArray = parser.nextToken() == JsonToken.START_ARRAY;
      if (name.equals("nodeName")) {
        nodeName = parser.getValueAsString("");
      } else if (name.equals("simpleString")) {
        text = parser.getValueAsString("");
      } else if (isArray && name.equals("children")) {
        while (parser.nextToken() == JsonToken.START_OBJECT) {
          children.add(node(parser));
        }
      } else if (isArray && name.equals("metrics")) {
        while (parser.nextToken() == JsonToken.START_OBJECT) {
          metrics.add(metric(parser));
        }
      }
      parser.skipChildren();
    }
    return new PlanNode(nodeName, text, metrics, children);
  }

  private static PlanNode.Metric metric(JsonParser parser) throws IOException {
    String metricName = "";
    long metricId = Event.NONE;
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      if (name.equals("name")) {
        metricName = parser.getValueAsString("");
      } else if (name.equals("accumulatorId")) {
        metricId = parser.getValueAsLong();
      }
      parser.skipChildren();
    }
    return new PlanNode.Metric(metricName, metricId);
  }
}
