package dev.bellows.lake.decode;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The column types for Avro's. */
final class AvroShapes {
  /** Only a schema that holds itself goes deeper. */
  private static final int MOST_DEPTH = 100;

  private AvroShapes() {}

  static Types.StructType ofRecord(Schema schema, Types.StructType stored) {
    if (schema.getType() != Schema.Type.RECORD) {
      throw BadRecord.because("the schema is not that of a record");
    }
    return of(schema, stored, 0) instanceof Types.StructType columns ? columns : stored;
  }

  /** Null for a type that holds nothing. The stored type stands unless Iceberg can widen it. */
  static @Nullable Type of(Schema schema, @Nullable Type stored, int depth) {
    if (depth > MOST_DEPTH) {
      throw BadRecord.because(
          "the schema " + schema.getFullName() + " holds itself, which no table can");
    }
    return switch (schema.getType()) {
      case NULL -> null;
      case UNION ->
          schema.getTypes().stream()
              .flatMap(branch -> Stream.ofNullable(of(branch, stored, depth)))
              .reduce(Shapes::merge)
              .orElse(null);
      case RECORD -> struct(schema, stored, depth);
      case ARRAY ->
          Optional.ofNullable(
                  of(
                      schema.getElementType(),
                      stored instanceof Types.ListType list ? list.elementType() : null,
                      depth + 1))
              .map(Shapes::list)
              .orElse(null);
      case MAP ->
          Optional.ofNullable(
                  of(
                      schema.getValueType(),
                      stored instanceof Types.MapType map ? map.valueType() : null,
                      depth + 1))
              .map(Shapes::map)
              .orElse(null);
      default ->
          stored == null || Shapes.widens(stored, primitive(schema)) ? primitive(schema) : stored;
    };
  }

  private static @Nullable Type struct(Schema record, @Nullable Type stored, int depth) {
    List<Types.NestedField> fields = new ArrayList<>();
    for (Schema.Field field : record.getFields()) {
      Type type = of(field.schema(), Shapes.fieldType(stored, field.name()), depth + 1);
      if (type != null) {
        fields.add(Shapes.field(field.name(), type));
      }
    }
    return fields.isEmpty() ? null : Types.StructType.of(fields);
  }

  static Type primitive(Schema schema) {
    LogicalType logical = schema.getLogicalType();
    if (logical instanceof LogicalTypes.Decimal decimal && decimal.getPrecision() <= 38) {
      return Types.DecimalType.of(decimal.getPrecision(), decimal.getScale());
    }
    return switch (logical == null ? "" : logical.getName()) {
      case "date" -> Types.DateType.get();
      case "time-millis", "time-micros" -> Types.TimeType.get();
      case "timestamp-millis", "timestamp-micros" -> Types.TimestampType.withZone();
      case "local-timestamp-millis", "local-timestamp-micros" -> Types.TimestampType.withoutZone();
      default ->
          switch (schema.getType()) {
            case BOOLEAN -> Types.BooleanType.get();
            case INT -> Types.IntegerType.get();
            case LONG -> Types.LongType.get();
            case FLOAT -> Types.FloatType.get();
            case DOUBLE -> Types.DoubleType.get();
            case STRING, ENUM -> Types.StringType.get();
            default -> Types.BinaryType.get();
          };
    };
  }
}
