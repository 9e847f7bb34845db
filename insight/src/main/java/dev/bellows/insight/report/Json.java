package dev.bellows.insight.report;

import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bellows.insight.log.Logs;
import dev.bellows.insight.model.Identity;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.Function;

/** What the JSON reports have in common. */
public final class Json {
  /** Rises when a key is removed or changes its meaning. */
  private static final int VERSION = 1;

  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .enable(SerializationFeature.INDENT_OUTPUT)
          // Some characters beyond ASCII control a terminal.
          .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .build();

  private Json() {}

  public static ObjectNode report(
      List<? extends JsonNode> applications, List<Logs.Skipped> skipped) {
    ObjectNode json = object().put("version", VERSION);
    json.putArray("applications").addAll(applications);
    return json.set(
        "skipped",
        array(skipped, file -> object().put("log", file.log()).put("reason", file.reason())));
  }

  public static void write(JsonNode report, PrintWriter out) throws IOException {
    MAPPER.writeValue(out, report);
    out.println();
  }

  static ObjectNode identity(Identity application) {
    ObjectNode json =
        object()
            .put("id", application.id())
            .put("name", application.name())
            .put("log", application.log())
            .put("sparkVersion", application.sparkVersion())
            .put("partial", !application.gaps().isEmpty());
    json.set("partialReasons", texts(application.gaps()));
    return json.put("durationMillis", application.millis());
  }

  static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  static <T> ArrayNode array(List<T> items, Function<T, JsonNode> json) {
    return MAPPER.createArrayNode().addAll(items.stream().map(json).toList());
  }

  static ArrayNode texts(List<String> texts) {
    return array(texts, JsonNodeFactory.instance::textNode);
  }
}
