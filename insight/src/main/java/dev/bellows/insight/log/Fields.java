package dev.bellows.insight.log;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;

/** Reads only the named fields of a JSON value, at any depth. Most of a log is not needed. */
final class Fields {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private final Set<String> wanted;
  private final Set<String> whole;

  private Fields(Set<String> wanted, Set<String> whole) {
    this.wanted = new HashSet<>(wanted);
    this.whole = whole;
  }

  static Fields named(String... names) {
    return new Fields(Set.of(names), Set.of());
  }

  /** Also reads one object with all of its plain fields. */
  Fields andAllOf(String name) {
    return new Fields(wanted, Set.of(name));
  }

  /** The remaining fields of the object that the parser is in. */
  ObjectNode rest(JsonParser parser) throws IOException {
    ObjectNode object = NODES.objectNode();
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      JsonToken token = parser.nextToken();
      if (wanted.contains(name)) {
        object.set(name, value(parser));
      } else if (token == JsonToken.START_OBJECT && whole.contains(name)) {
        object.set(name, texts(parser));
      } else {
        parser.skipChildren();
      }
    }
    return object;
  }

  private JsonNode value(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> rest(parser);
      case START_ARRAY -> {
        ArrayNode array = NODES.arrayNode();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          array.add(value(parser));
        }
        yield array;
      }
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> NODES.numberNode(parser.getValueAsLong());
      case VALUE_STRING -> NODES.textNode(parser.getText());
      default -> MissingNode.getInstance();
    };
  }

  private static ObjectNode texts(JsonParser parser) throws IOException {
    ObjectNode object = NODES.objectNode();
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      object.put(name, parser.getValueAsString(""));
      parser.skipChildren();
    }
    return object;
  }
}
