package dev.bellows.lake.decode;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Infers the types of JSON values. */
final class JsonShapes {
  private JsonShapes() {}

  /** Null for a value that tells no type. The stored type stands unless Iceberg can widen it. */
  static @Nullable Type of(JsonNode value, @Nullable Type stored) {
    if (stored != null && stored.isPrimitiveType()) {
      if (stored instanceof Types.IntegerType && value.isNumber() && !value.canConvertToInt()) {
        return Types.LongType.get();
      }
      boolean overflows = stored instanceof Types.FloatType && Float.isInfinite(value.floatValue());
      return overflows ? Types.DoubleType.get() : stored;
    }
    if (value.isArray()) {
      return common(value, stored instanceof Types.ListType list ? list.elementType() : null)
          .map(Shapes::list)
          .orElse(null);
    }
    if (value.isObject()) {
      return stored instanceof Types.MapType map
          ? common(value, map.valueType()).map(Shapes::map).orElse(null)
          : struct(value, stored);
    }
    return scalar(value);
  }

  private static Optional<Type> common(JsonNode container, @Nullable Type stored) {
    return StreamSupport.stream(container.spliterator(), false)
        .flatMap(item -> Stream.ofNullable(of(item, stored)))
        .reduce(Shapes::merge);
  }

  private static @Nullable Type struct(JsonNode object, @Nullable Type stored) {
    Shapes.requireFewFields(object.size());
    List<Types.NestedField> fields = new ArrayList<>();
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      Type type = of(field.getValue(), Shapes.fieldType(stored, field.getKey()));
      if (type != null) {
        if (field.getKey().isBlank()) {
          throw BadRecord.because("a field has no name");
        }
        fields.add(Shapes.field(field.getKey(), type));
      }
    }
    return fields.isEmpty()
        ? null
        : Shapes.union(Types.StructType.of(), Types.StructType.of(fields));
  }

  private static @Nullable Type scalar(JsonNode value) {
    if (value.isIntegralNumber()) {
      return value.canConvertToLong() ? Types.LongType.get() : Types.DecimalType.of(38, 0);
    }
    return switch (value.getNodeType()) {
      case NUMBER -> Types.DoubleType.get();
      case BOOLEAN -> Types.BooleanType.get();
      case STRING -> Types.StringType.get();
      default -> null;
    };
  }
}
