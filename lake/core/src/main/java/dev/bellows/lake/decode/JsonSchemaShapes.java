package dev.bellows.lake.decode;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bellows.lake.schema.Shapes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/** The column types that a JSON Schema names. Where it names none, they are inferred later. */
final class JsonSchemaShapes {
  private final Map<String, JsonNode> documents = new HashMap<>();
  private final Expansion expansion = new Expansion();

  private JsonSchemaShapes() {}

  /**
   * @param references the text of other schemas, by the names that {@code $ref} has for them
   */
  static Types.StructType ofRoot(String text, Map<String, String> references) throws IOException {
    JsonSchemaShapes shapes = new JsonSchemaShapes();
    for (Map.Entry<String, String> other : references.entrySet()) {
      shapes.documents.put(other.getKey(), JsonUtil.mapper().readTree(other.getValue()));
    }
    JsonNode root = JsonUtil.mapper().readTree(text);
    Type shape = shapes.of(root, root);
    // The keys of the record itself are columns, even if the schema makes it a map.
    return Roots.shape(shape instanceof Types.MapType ? null : shape);
  }

  private @Nullable Type of(JsonNode schema, JsonNode document) {
    return schema.isObject() ? expansion.of(schema, () -> combined(schema, document)) : null;
  }

  private @Nullable Type combined(JsonNode schema, JsonNode document) {
    List<@Nullable Type> parts = new ArrayList<>();
    if (schema.path("type").isArray()) {
      schema.get("type").forEach(type -> parts.add(typed(type.asText(), schema, document)));
    } else {
      parts.add(typed(schema.path("type").asText("object"), schema, document));
    }
    if (schema.path("$ref").isTextual()) {
      parts.add(referred(schema.get("$ref").asText(), document));
    }
    for (String keyword : List.of("allOf", "oneOf", "anyOf")) {
      schema.path(keyword).forEach(part -> parts.add(of(part, document)));
    }
    List<Type> known = new ArrayList<>();
    parts.forEach(part -> Optional.ofNullable(part).ifPresent(known::add));
    return known.isEmpty() ? null : Inference.common(known);
  }

  private @Nullable Type referred(String reference, JsonNode document) {
    String[] parts = reference.split("#", 2);
    JsonNode target = parts[0].isEmpty() ? document : documents.get(parts[0]);
    String pointer = parts.length > 1 ? parts[1] : "";
    return target == null || !(pointer.isEmpty() || pointer.startsWith("/"))
        ? null
        : of(target.at(pointer), target);
  }

  private @Nullable Type typed(String type, JsonNode schema, JsonNode document) {
    return switch (type) {
      case "boolean" -> Types.BooleanType.get();
      case "integer" -> Types.LongType.get();
      case "number" -> Types.DoubleType.get();
      case "string" ->
          switch (schema.path("format").asText()) {
            case "date-time" -> Types.TimestampType.withZone();
            case "date" -> Types.DateType.get();
            default -> Types.StringType.get();
          };
      case "array" ->
          Optional.ofNullable(of(schema.path("items"), document)).map(Shapes::list).orElse(null);
      case "object" -> object(schema, document);
      default -> null;
    };
  }

  private @Nullable Type object(JsonNode schema, JsonNode document) {
    Map<String, JsonNode> members = new LinkedHashMap<>();
    schema
        .path("properties")
        .properties()
        .forEach(each -> members.put(each.getKey(), each.getValue()));
    return members.isEmpty()
        ? Optional.ofNullable(of(schema.path("additionalProperties"), document))
            .map(Shapes::map)
            .orElse(null)
        : Shapes.struct(members, member -> of(member, document));
  }
}
