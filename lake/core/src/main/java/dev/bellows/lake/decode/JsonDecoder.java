package dev.bellows.lake.decode;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bellows.lake.table.KafkaColumns;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Reads a JSON object straight into a row, with no tree between. */
final class JsonDecoder implements Decoder {
  /** Starts at a value's first token, which is not null, and ends at its last. */
  interface Value {
    Object read(JsonParser json) throws IOException;
  }

  private final ObjectMapper mapper;
  private final Types.StructType columns;
  private final boolean ignoresUnknown;
  private final Allowance allowance;
  private final Value root;

  JsonDecoder(
      ObjectMapper mapper,
      Types.StructType columns,
      Decoding.SchemaChanges changes,
      Allowance allowance) {
    this.allowance = allowance;
    this.mapper = mapper;
    this.columns = columns;
    ignoresUnknown = changes == Decoding.SchemaChanges.IGNORE;
    root = struct(columns, KafkaColumns.NAMES);
  }

  static ObjectMapper mapper(int maxDepth) {
    return new ObjectMapper(
        JsonFactory.builder()
            .streamReadConstraints(
                StreamReadConstraints.builder()
                    .maxNestingDepth(maxDepth)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .build());
  }

  @Override
  public Row decode(byte[] bytes) {
    try (JsonParser json = mapper.getFactory().createParser(bytes)) {
      json.nextToken();
      Row row = (Row) root.read(json);
      if (json.nextToken() != null) {
        throw BadRecord.because("more follows the JSON object");
      }
      return row;
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  @Override
  public Types.StructType shapeOf(byte[] bytes) {
    try {
      return JsonShapes.of(mapper.readTree(bytes), columns) instanceof Types.StructType shape
          ? shape
          : columns;
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private BadRecord unreadable(IOException e) {
    String what =
        e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.toString();
    return BadRecord.because(
        (e instanceof StreamConstraintsException ? "past a limit: " : "not JSON: ") + what);
  }

  private Value value(Type type) {
    return switch (type.typeId()) {
      case STRUCT -> struct(type.asStructType(), Set.of());
      case LIST -> list(type.asListType());
      case MAP -> map(type.asMapType());
      default -> JsonScalars.of(type);
    };
  }

  private Value struct(Types.StructType type, Set<String> reserved) {
    FieldIndex index = new FieldIndex(type, reserved);
    Value[] fields = type.fields().stream().map(field -> value(field.type())).toArray(Value[]::new);
    return json -> {
      JsonScalars.expect(json, json.isExpectedStartObjectToken(), "an object");
      Row row = index.newRow();
      allowance.spend(row.size());
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        int position = index.positionOf(name);
        boolean isNull = json.nextToken() == JsonToken.VALUE_NULL;
        if (position == FieldIndex.ABSENT) {
          skip(json, name);
          continue;
        }
        try {
          index.put(row, position, isNull ? null : fields[position].read(json));
        } catch (BadRecord e) {
          throw e.within(name);
        }
      }
      return index.complete(row);
    };
  }

  /** Nulls and empty lists tell no type, and hold nothing to lose. */
  private void skip(JsonParser json, String name) throws IOException {
    int depth = 0;
    for (JsonToken token = json.currentToken(); ; token = json.nextToken()) {
      if (!ignoresUnknown && token.isScalarValue() && token != JsonToken.VALUE_NULL) {
        throw BadRecord.unknownField(name);
      }
      depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      if (depth == 0) {
        return;
      }
    }
  }

  private Value list(Types.ListType type) {
    Value element = value(type.elementType());
    return json -> {
      JsonScalars.expect(json, json.isExpectedStartArrayToken(), "an array");
      List<@Nullable Object> list = new ArrayList<>();
      while (json.nextToken() != JsonToken.END_ARRAY) {
        list.add(
            type.isElementOptional() && json.hasToken(JsonToken.VALUE_NULL)
                ? null
                : element.read(json));
      }
      return list;
    };
  }

  private Value map(Types.MapType type) {
    Value value = value(type.valueType());
    return json -> {
      JsonScalars.expect(json, json.isExpectedStartObjectToken(), "an object");
      Map<String, @Nullable Object> map = new LinkedHashMap<>();
      for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
        Scalars.putOnce(
            map,
            Scalars.text(key),
            json.nextToken() == JsonToken.VALUE_NULL && type.isValueOptional()
                ? null
                : value.read(json));
      }
      return map;
    };
  }
}
