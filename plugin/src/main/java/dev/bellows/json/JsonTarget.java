package dev.bellows.json;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.interop.Scala;
import dev.bellows.pages.json.FieldLookup;
import dev.bellows.values.DecimalParser;
import dev.bellows.values.ReaderTimes;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A type into which JSON is read, with what its values are parsed by. It serves one thread. */
final class JsonTarget {
  /** The key of the metadata whose value Spark gives to a field that a record lacks. */
  private static final String EXISTENCE_DEFAULT = "EXISTS_DEFAULT";

  final JsonKind kind;

  /** Those of the fields, or that of the elements or of a map's values. */
  final JsonTarget[] parts;

  final @Nullable FieldLookup fields;
  final @Nullable DecimalParser decimals;
  final @Nullable ReaderTimes times;

  private JsonTarget(JsonKind kind, DataType type, JSONOptions options) {
    this.kind = kind;
    parts = partsOf(type).map(part -> of(part, options)).toArray(JsonTarget[]::new);
    fields = type instanceof StructType struct ? lookup(struct) : null;
    decimals =
        type instanceof DecimalType decimal
            ? new DecimalParser(decimal.precision(), decimal.scale())
            : null;
    times =
        switch (kind) {
          case DATE, TIMESTAMP, TIMESTAMP_NTZ -> timeParser(kind, options);
          default -> null;
        };
  }

  /**
   * A record may have no fields, unlike a struct within it.
   *
   * @throws UnsupportedPlanException if the type or an option has no fast form
   */
  static JsonTarget ofRecord(DataType type, JSONOptions options) {
    return type instanceof StructType
        ? new JsonTarget(JsonKind.STRUCT, type, options)
        : of(type, options);
  }

  private static JsonTarget of(DataType type, JSONOptions options) {
    return new JsonTarget(
        JsonKind.of(type).orElseThrow(() -> Types.unsupported(type)), type, options);
  }

  private static Stream<DataType> partsOf(DataType type) {
    if (type instanceof StructType struct) {
      return Stream.of(struct.fields()).map(StructField::dataType);
    } else if (type instanceof ArrayType array) {
      return Stream.of(array.elementType());
    }
    return type instanceof MapType map ? Stream.of(map.valueType()) : Stream.empty();
  }

  private static FieldLookup lookup(StructType struct) {
    List<String> names = List.of(struct.fieldNames());
    if (Set.copyOf(names).size() < names.size()) {
      throw new UnsupportedPlanException("reading JSON into two fields of one name");
    }
    if (Stream.of(struct.fields())
        .anyMatch(field -> field.metadata().contains(EXISTENCE_DEFAULT))) {
      throw new UnsupportedPlanException("reading JSON into a field with a default value");
    }
    return FieldLookup.of(names);
  }

  private static ReaderTimes timeParser(JsonKind kind, JSONOptions options) {
    Locale locale = options.locale();
    return switch (kind) {
      case TIMESTAMP ->
          ReaderTimes.ofInstants(
              Scala.optional(options.timestampFormatInRead()), locale, options.zoneId());
      case TIMESTAMP_NTZ ->
          ReaderTimes.ofLocal(Scala.optional(options.timestampNTZFormatInRead()), locale);
      default -> ReaderTimes.ofDates(Scala.optional(options.dateFormatInRead()), locale);
    };
  }
}
