package dev.bellows.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.format.DateTimeFormatter.ISO_LOCAL_TIME;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

/** Makes records from so few names that their fields keep meeting each other's columns. */
final class RandomRecords {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final List<String> NAMES =
      List.of("a", "A", "b", "c", "d", "element", "Element", "value", "key", "list", "id", "_1");
  private static final List<String> ODD_NAMES =
      List.of(
          "_deleted",
          "_pos",
          "_file",
          "_partition",
          "_rescued",
          "kafka_offset",
          "kafka_headers",
          "kafka_timestamp_day",
          "a_long",
          "a_double",
          "array",
          "key_value");
  private static final List<String> JSON_NAMES =
      List.of("a.b", "a.element", "", " ", "1", "2026", "a`b", "é", "É", "😀", "a[0]", "a\"b", "*");
  private static final List<String> NUMBERS =
      List.of(
          "0",
          "21",
          "-7",
          "5000000000",
          "9007199254740993",
          "-9223372036854775808",
          "18446744073709551616",
          "21.5",
          "0.1",
          "3.0",
          "12345678901234567.89",
          "0.30000000000000004",
          "1e300",
          "1e400",
          "1e-400",
          "1" + "0".repeat(40));
  private static final List<String> TEXTS =
      List.of("", "x", "617", "007", "2.5", "true", "é😀", "\0\n", "{\"a\":1}", "2026-01-31");

  /** Its value has what a reader must find, with {@link Recovery#anyOf} for a choice of forms. */
  @SuppressWarnings("ArrayRecordComponent") // Samples are never compared.
  record Sample(byte[] bytes, JsonNode value) {}

  private final Random random;
  private int namedTypes;

  RandomRecords(long seed) {
    random = new Random(seed);
  }

  Sample json() {
    JsonNode value = random.nextInt(20) == 0 ? json(1) : object(0);
    return damaged(value.toString().getBytes(UTF_8), value);
  }

  private JsonNode json(int depth) {
    return switch (random.nextInt(depth < 3 ? 9 : 5)) {
      case 0 -> random.nextBoolean() ? NODES.nullNode() : NODES.booleanNode(random.nextBoolean());
      case 1 -> NODES.textNode(pick(TEXTS));
      case 2 -> NODES.numberNode(new BigDecimal(pick(NUMBERS)));
      case 3, 4 -> NODES.numberNode(random.nextInt(100));
      case 5, 6 -> object(depth);
      default -> {
        ArrayNode items = NODES.arrayNode();
        boolean ofObjects = random.nextBoolean();
        for (int left = random.nextInt(3); left > 0; left--) {
          items.add(ofObjects ? object(depth + 1) : json(depth + 1));
        }
        yield items;
      }
    };
  }

  private ObjectNode object(int depth) {
    ObjectNode object = NODES.objectNode();
    for (int left = random.nextInt(4); left > 0; left--) {
      object.set(random.nextInt(6) == 0 ? pick(JSON_NAMES) : name(), json(depth + 1));
    }
    return object;
  }

  Schema avroSchema() {
    return record(0, new ArrayList<>());
  }

  private Schema record(int depth, List<Schema> around) {
    Schema record = Schema.createRecord("r" + namedTypes++, null, null, false);
    around.add(record);
    Map<String, Schema.Field> fields = new LinkedHashMap<>();
    for (int left = depth == 0 ? 8 : random.nextInt(4); left > 0; left--) {
      fields.computeIfAbsent(name(), name -> new Schema.Field(name, schema(depth + 1, around)));
    }
    around.remove(around.size() - 1);
    record.setFields(List.copyOf(fields.values()));
    return record;
  }

  private Schema schema(int depth, List<Schema> around) {
    return switch (random.nextInt(depth < 3 ? 10 : 4)) {
      case 4 -> record(depth, around);
      case 5 -> Schema.createArray(schema(depth + 1, around));
      case 6 -> Schema.createMap(schema(depth + 1, around));
      case 7 -> Schema.createUnion(Schema.create(Schema.Type.NULL), pick(around));
      case 8 -> Schema.createUnion(scalar(), record(depth, around), record(depth, around));
      case 9 -> Schema.createUnion(Schema.create(Schema.Type.NULL), scalar());
      default -> scalar();
    };
  }

  private Schema scalar() {
    return switch (random.nextInt(12)) {
      case 3 -> LogicalTypes.timeMillis().addToSchema(Schema.create(Schema.Type.INT));
      case 4 -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
      case 0 -> LogicalTypes.timestampMillis().addToSchema(Schema.create(Schema.Type.LONG));
      case 1 -> LogicalTypes.decimal(65, 30).addToSchema(Schema.create(Schema.Type.BYTES));
      case 2 -> LogicalTypes.decimal(9, 2).addToSchema(Schema.create(Schema.Type.BYTES));
      default ->
          Schema.create(
              Schema.Type.valueOf(
                  pick(List.of("BOOLEAN", "INT", "LONG", "FLOAT", "DOUBLE", "STRING", "BYTES"))));
    };
  }

  Sample avro(Schema schema) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    JsonNode value = write(schema, EncoderFactory.get().directBinaryEncoder(bytes, null), 0);
    return damaged(bytes.toByteArray(), value);
  }

  private JsonNode write(Schema schema, Encoder out, int depth) throws IOException {
    switch (schema.getType()) {
      case RECORD -> {
        ObjectNode object = NODES.objectNode();
        for (Schema.Field field : schema.getFields()) {
          object.set(field.name(), write(field.schema(), out, depth + 1));
        }
        return object;
      }
      case ARRAY -> {
        ArrayNode items = NODES.arrayNode();
        for (int left = depth < 4 ? random.nextInt(3) : 0; left > 0; left--) {
          out.writeLong(1);
          items.add(write(schema.getElementType(), out, depth + 1));
        }
        out.writeLong(0);
        return items;
      }
      case MAP -> {
        ObjectNode entries = NODES.objectNode();
        for (String key :
            depth < 4 && random.nextBoolean() ? List.of("k", name()) : List.<String>of()) {
          out.writeLong(1);
          out.writeString(key);
          entries.set(key, write(schema.getValueType(), out, depth + 1));
        }
        out.writeLong(0);
        return entries;
      }
      case UNION -> {
        int choice = depth < 4 ? random.nextInt(schema.getTypes().size()) : 0;
        Schema branch = schema.getTypes().get(choice);
        out.writeInt(choice);
        JsonNode value = write(branch, out, depth);
        JsonNode tagged = NODES.objectNode().set(branch.getName(), value);
        return schema.isNullable()
            ? value
            : branch.getType() == Schema.Type.RECORD ? tagged : Recovery.anyOf(tagged, value);
      }
      default -> {
        return writeScalar(schema, out);
      }
    }
  }

  private JsonNode writeScalar(Schema schema, Encoder out) throws IOException {
    long whole =
        random.nextBoolean() ? random.nextInt(100) : random.nextLong() >> random.nextInt(30);
    switch (schema.getType()) {
      case BOOLEAN -> {
        out.writeBoolean(whole > 50);
        return NODES.booleanNode(whole > 50);
      }
      case INT, LONG -> {
        long number = schema.getType() == Schema.Type.INT ? (int) whole : whole;
        out.writeLong(number);
        return schema.getLogicalType() == null
            ? NODES.numberNode(number)
            : Recovery.anyOf(NODES.textNode(timeText(schema, number)), NODES.numberNode(number));
      }
      case FLOAT -> {
        out.writeFloat(whole / 8f);
        return NODES.numberNode(whole / 8f);
      }
      case DOUBLE -> {
        out.writeDouble(whole / 10.0);
        return NODES.numberNode(whole / 10.0);
      }
      case STRING -> {
        String text = pick(TEXTS);
        out.writeString(text);
        return NODES.textNode(text);
      }
      case BYTES -> {
        BigInteger digits = BigInteger.valueOf(whole);
        out.writeBytes(digits.toByteArray());
        return schema.getLogicalType() instanceof LogicalTypes.Decimal decimal
            ? NODES.numberNode(new BigDecimal(digits, decimal.getScale()))
            : NODES.binaryNode(digits.toByteArray());
      }
      default -> {
        return NODES.nullNode();
      }
    }
  }

  private static String timeText(Schema schema, long count) {
    return switch (schema.getLogicalType().getName()) {
      case "date" -> LocalDate.ofEpochDay(count).toString();
      case "time-millis" -> LocalTime.MIN.plus(Duration.ofMillis(count)).format(ISO_LOCAL_TIME);
      default -> Instant.ofEpochMilli(count).toString();
    };
  }

  /** Now and then with bytes after it that make it a dead letter, whose value is missing. */
  private Sample damaged(byte[] bytes, JsonNode value) {
    if (random.nextInt(25) > 0) {
      return new Sample(bytes, value);
    }
    byte[] longer = Arrays.copyOf(bytes, bytes.length + 1);
    longer[bytes.length] = '}';
    return new Sample(longer, NODES.missingNode());
  }

  private String name() {
    return pick(random.nextInt(8) == 0 ? ODD_NAMES : NAMES);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
