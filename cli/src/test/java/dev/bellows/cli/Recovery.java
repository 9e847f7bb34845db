package dev.bellows.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import scala.jdk.javaapi.CollectionConverters;

/** Looks for a record's values in the row that Spark reads, where docs/records.md says they are. */
record Recovery(Map<String, String> rescued) {
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  private static final String ANY_OF = "$anyOf";

  static JsonNode anyOf(JsonNode one, JsonNode other) {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    return nodes.objectNode().set(ANY_OF, nodes.arrayNode().add(one).add(other));
  }

  static boolean findsAll(JsonNode value, Row row) {
    Map<String, String> rescued =
        row.getAs("_rescued") == null ? Map.of() : row.getJavaMap(row.fieldIndex("_rescued"));
    return new Recovery(rescued)
        .finds(
            value.isObject() ? value : JSON.createObjectNode().set("kafka_value", value), row, "");
  }

  private boolean finds(JsonNode value, Object stored, String path) {
    if (value.isNull()) {
      return true;
    }
    if (rescued.containsKey(path)) {
      return isSame(value, parse(rescued.get(path)));
    }
    if (value.has(ANY_OF)) {
      return value.get(ANY_OF).valueStream().anyMatch(form -> finds(form, stored, path));
    }
    if (stored instanceof Row row) {
      return value.isObject()
          && value.propertyStream().allMatch(field -> findsIn(row, field, path));
    }
    if (stored instanceof scala.collection.Map<?, ?> entries) {
      Map<?, ?> map = CollectionConverters.asJava(entries);
      return value.isObject()
          && value
              .propertyStream()
              .allMatch(
                  entry ->
                      finds(
                          entry.getValue(), map.get(entry.getKey()), child(path, entry.getKey())));
    }
    if (stored instanceof scala.collection.Seq<?> items) {
      List<?> list = CollectionConverters.asJava(items);
      return value.isArray()
          && value.size() == list.size()
          && IntStream.range(0, list.size())
              .allMatch(i -> finds(value.get(i), list.get(i), path + "[" + i + "]"));
    }
    return stored != null && holds(stored, value);
  }

  private boolean findsIn(Row row, Map.Entry<String, JsonNode> field, String path) {
    return finds(field.getValue(), null, child(path, field.getKey()))
        || Stream.of(row.schema().fieldNames())
            .filter(field.getKey()::equalsIgnoreCase)
            .anyMatch(name -> finds(field.getValue(), row.getAs(name), child(path, name)));
  }

  private static boolean holds(Object stored, JsonNode value) {
    if (stored instanceof byte[] bytes) {
      return value.isTextual()
          ? Arrays.equals(bytes, value.asText().getBytes(UTF_8))
          : value.equals(JSON.getNodeFactory().binaryNode(bytes));
    }
    if (stored instanceof LocalDate day) {
      return day.toString().equals(value.asText());
    }
    if (stored instanceof Instant time) {
      String text = time.toString();
      return text.equals(value.asText())
          || text.equals(value.asText() + "T00:00:00Z")
          || countsTo(time, value);
    }
    if (stored instanceof String text) {
      return value.isBinary()
          ? holds(text.getBytes(UTF_8), value)
          : value.isTextual() ? text.equals(value.asText()) : isSame(value, parse(text));
    }
    // The number 617 stands for "617" too.
    JsonNode plain = value.isTextual() ? parse(value.asText()) : value;
    JsonNodeFactory nodes = JSON.getNodeFactory();
    return isSame(
        plain,
        stored instanceof Double wide
            ? nodes.numberNode(wide)
            : stored instanceof Float narrow ? nodes.numberNode(narrow) : JSON.valueToTree(stored));
  }

  private static boolean countsTo(Instant time, JsonNode value) {
    BigDecimal seconds =
        BigDecimal.valueOf(time.getEpochSecond()).add(BigDecimal.valueOf(time.getNano(), 9));
    return value.isNumber()
        && Stream.of(0, 3, 6, 9)
            .anyMatch(places -> isSame(value, JSON.valueToTree(seconds.movePointRight(places))));
  }

  private static boolean isSame(JsonNode value, JsonNode kept) {
    if (value.has(ANY_OF)) {
      return value.get(ANY_OF).valueStream().anyMatch(form -> isSame(form, kept));
    }
    if (value.isFloat() && kept.isNumber() && kept.floatValue() == value.floatValue()) {
      return true;
    }
    if (value.isNumber()) {
      return kept.isNumber()
          && readings(value)
              .anyMatch(one -> readings(kept).anyMatch(other -> one.compareTo(other) == 0));
    }
    if (value.isArray()) {
      return kept.isArray()
          && value.size() == kept.size()
          && IntStream.range(0, value.size()).allMatch(i -> isSame(value.get(i), kept.get(i)));
    }
    if (value.isObject()) {
      return kept.isObject()
          && value
              .propertyStream()
              .allMatch(
                  field ->
                      field.getValue().isNull()
                          || isSame(field.getValue(), kept.path(field.getKey())));
    }
    return value.isBinary() ? value.asText().equals(kept.textValue()) : value.equals(kept);
  }

  /** As it prints, and for a float also as it does when Iceberg has widened it. */
  private static Stream<BigDecimal> readings(JsonNode number) {
    Stream<String> texts =
        number.isFloat()
            ? Stream.of(
                NumberOutput.toString(number.floatValue(), true),
                NumberOutput.toString(number.doubleValue(), true))
            : Stream.of(
                number.isDouble()
                    ? NumberOutput.toString(number.doubleValue(), true)
                    : number.asText());
    return texts.map(BigDecimal::new);
  }

  private static String child(String path, String name) {
    if (!name.matches("[\\p{L}\\p{N}_-]+")) {
      return path + "[" + TextNode.valueOf(name) + "]";
    }
    return path.isEmpty() ? name : path + "." + name;
  }

  private static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      return JSON.missingNode();
    }
  }
}
