package dev.bellows.json;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.interop.Scala;
import dev.bellows.pages.json.FieldLookup;
import dev.bellows.values.Days;
import dev.bellows.values.DecimalParser;
import dev.bellows.values.Digits;
import dev.bellows.values.IsoTimes;
import dev.bellows.values.PatternParser;
import dev.bellows.values.ZoneOffsets;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A type into which JSON is read, with what its values are parsed by. It serves one thread. */
final class JsonTarget {
  /** Gives days or microseconds, or {@link Digits#DECLINED}. */
  interface TimeParser {
    long parse(byte[] text, int from, int to);
  }

  /** The key of the metadata whose value Spark gives to a field that a record lacks. */
  private static final String EXISTENCE_DEFAULT = "EXISTS_DEFAULT";

  final JsonKind kind;

  /** Those of the fields, or that of the elements or of a map's values. */
  final JsonTarget[] parts;

  final @Nullable FieldLookup fields;
  final @Nullable DecimalParser decimals;
  final @Nullable TimeParser times;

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

  private static TimeParser timeParser(JsonKind kind, JSONOptions options) {
    if (SQLConf.get().legacyTimeParserPolicy().toString().equals("LEGACY")) {
      throw new UnsupportedPlanException("reading times from JSON by the LEGACY parser policy");
    }
    if (!options.locale().equals(Locale.US)) {
      throw new UnsupportedPlanException(
          "reading times from JSON in the locale " + options.locale());
    }
    if (kind == JsonKind.TIMESTAMP) {
      ZoneOffsets zone = ZoneOffsets.of(options.zoneId());
      return Scala.optional(options.timestampFormatInRead())
          .<TimeParser>map(pattern -> known(pattern, PatternParser.of(pattern, zone, false))::parse)
          .orElse((text, from, to) -> IsoTimes.parseTimestamp(text, from, to, zone));
    }
    if (kind == JsonKind.TIMESTAMP_NTZ) {
      return Scala.optional(options.timestampNTZFormatInRead())
          .map(JsonTarget::localTimes)
          .orElse((text, from, to) -> IsoTimes.parseLocal(text, from, to, false));
    }
    return Scala.optional(options.dateFormatInRead())
        .map(pattern -> days(localTimes(pattern)))
        .orElse(IsoTimes::parseDate);
  }

  private static TimeParser localTimes(String pattern) {
    return known(pattern, PatternParser.ofLocal(pattern, false))::parse;
  }

  private static TimeParser days(TimeParser times) {
    return (text, from, to) -> {
      long micros = times.parse(text, from, to);
      return micros == Digits.DECLINED ? micros : Days.ofMicros(micros);
    };
  }

  private static PatternParser known(String pattern, Optional<PatternParser> parser) {
    return parser.orElseThrow(() -> new UnsupportedPlanException("the pattern " + pattern));
  }
}
