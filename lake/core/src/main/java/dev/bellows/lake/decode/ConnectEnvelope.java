package dev.bellows.lake.decode;

import dev.bellows.lake.schema.Shapes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The JSON of Kafka Connect and Debezium that has a schema beside each payload. */
record ConnectEnvelope(Values.Fields schema, @Nullable Object payload) {
  private static final String SCHEMA = "schema";
  private static final String PAYLOAD = "payload";
  private static final String DECIMAL = "org.apache.kafka.connect.data.Decimal";
  private static final String VARIABLE_DECIMAL = "io.debezium.data.VariableScaleDecimal";

  static boolean hasKey(String name) {
    return name.equals(SCHEMA) || name.equals(PAYLOAD);
  }

  /** Null if the value is none, or if the table has a column for the payload as a whole. */
  static @Nullable ConnectEnvelope of(@Nullable Object value, StructColumn table) {
    if (value instanceof Values.Fields record
        && record.all().size() == 2
        && record.all().stream().anyMatch(field -> field.name().equals(PAYLOAD))
        && record.get(SCHEMA) instanceof Values.Fields schema
        && "struct".equals(schema.get("type"))
        && schema.get("fields") instanceof List<?>
        && (table.positionOf(PAYLOAD) == StructColumn.ABSENT
            || members(schema).containsKey(PAYLOAD))) {
      return new ConnectEnvelope(schema, record.get(PAYLOAD));
    }
    return null;
  }

  /** The payload, with the times, decimals and bytes that the schema says that it has. */
  @Nullable Object value() {
    return typed(payload, schema);
  }

  Types.StructType shape() {
    return Roots.shape(shape(schema));
  }

  private static @Nullable Object typed(@Nullable Object value, @Nullable Object anySchema) {
    if (value == null || !(anySchema instanceof Values.Fields schema)) {
      return value;
    }
    String name = String.valueOf(schema.get("name"));
    if (value instanceof Values.Fields object) {
      Map<String, Values.Fields> members = members(schema);
      Values.Fields typed = new Values.Fields();
      for (Values.Field field : object.all()) {
        Object part = members.isEmpty() ? schema.get("values") : members.get(field.name());
        typed.add(field.name(), typed(field.value(), part));
      }
      return name.equals(VARIABLE_DECIMAL)
              && typed.all().size() == 2
              && typed.get("value") instanceof ByteBuffer digits
              && typed.get("scale") instanceof Long scale
              && scale == scale.intValue()
              && Numbers.ofUnscaled(digits, scale.intValue()) instanceof Values.Logical number
          ? number
          : typed;
    }
    if (value instanceof List<?> items) {
      List<@Nullable Object> typed = new ArrayList<>();
      items.forEach(item -> typed.add(typed(item, schema.get("items"))));
      return typed;
    }
    TimeKind time = TimeKind.named(name);
    if (time != null && value instanceof Long count) {
      return time.value(count);
    }
    if ("bytes".equals(schema.get("type"))
        && Scalars.fit(value, Types.BinaryType.get(), null) instanceof ByteBuffer bytes) {
      return name.equals(DECIMAL)
          ? Numbers.ofUnscaled(bytes, parameter(schema, "scale", 0))
          : bytes;
    }
    return value;
  }

  /** Null where the values must tell. */
  private static @Nullable Type shape(@Nullable Object anySchema) {
    if (!(anySchema instanceof Values.Fields schema)) {
      return null;
    }
    String name = String.valueOf(schema.get("name"));
    TimeKind time = TimeKind.named(name);
    if (time != null) {
      return time.column();
    }
    return switch (name) {
      case DECIMAL ->
          Numbers.decimalType(
              parameter(schema, "connect.decimal.precision", Integer.MAX_VALUE),
              parameter(schema, "scale", 0));
      case VARIABLE_DECIMAL -> Shapes.EXACT_FRACTION;
      case TimeKind.ZONED_TEXT -> Types.TimestampType.withZone();
      default -> plainShape(schema);
    };
  }

  private static @Nullable Type plainShape(Values.Fields schema) {
    return switch (String.valueOf(schema.get("type"))) {
      case "boolean" -> Types.BooleanType.get();
      case "int8", "int16", "int32" -> Types.IntegerType.get();
      case "int64" -> Types.LongType.get();
      case "float", "float32" -> Types.FloatType.get();
      case "double", "float64" -> Types.DoubleType.get();
      case "string" -> Types.StringType.get();
      case "bytes" -> Types.BinaryType.get();
      case "array" ->
          Optional.ofNullable(shape(schema.get("items"))).map(Shapes::list).orElse(null);
      // A map with other keys is written as a list of pairs.
      case "map" ->
          shape(schema.get("keys")) instanceof Types.StringType
              ? Optional.ofNullable(shape(schema.get("values"))).map(Shapes::map).orElse(null)
              : null;
      case "struct" -> Shapes.struct(members(schema), ConnectEnvelope::shape);
      default -> null;
    };
  }

  private static Map<String, Values.Fields> members(Values.Fields schema) {
    Map<String, Values.Fields> members = new LinkedHashMap<>();
    if (schema.get("fields") instanceof List<?> fields) {
      for (Object each : fields) {
        if (each instanceof Values.Fields member && member.get("field") instanceof String name) {
          members.put(name, member);
        }
      }
    }
    return members;
  }

  private static int parameter(Values.Fields schema, String name, int otherwise) {
    Object value = schema.get("parameters") instanceof Values.Fields all ? all.get(name) : null;
    return value != null && Numbers.fit(value, Types.IntegerType.get()) instanceof Integer number
        ? number
        : otherwise;
  }
}
