package dev.bellows.kernel.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bellows.columnar.Types;
import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.json.JsonKind;
import dev.bellows.json.JsonOutput;
import dev.bellows.kernel.Bytes;
import dev.bellows.kernel.Kernel;
import dev.bellows.kernel.time.ParserPolicy;
import dev.bellows.values.Days;
import dev.bellows.values.Digits;
import dev.bellows.values.NumberPrinter;
import dev.bellows.values.PatternPrinter;
import dev.bellows.values.ZoneOffsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Map;

/** {@code to_json}. */
public final class ToJson implements Kernel {
  /** Adds a value that is not null to the output. */
  private interface Printer {
    void print(CallbackVector vector, int row);
  }

  /** {@code BigDecimal} prints an exponent if the first digit is further behind the point. */
  private static final int MAX_PLAIN_PLACES = 6;

  private final JsonOutput output = new JsonOutput();
  private final Bytes text = new Bytes();
  private final boolean skipsNulls;
  private final PatternPrinter timestamps;
  private final PatternPrinter localTimestamps;
  private final PatternPrinter dates;
  private final Printer root;
  private boolean isDeclined;

  public ToJson(DataType type, Map<String, String> given, Option<String> zone) {
    JSONOptions options = CallOptions.of(given, zone);
    skipsNulls = options.ignoreNullFields();
    // Spark checks all three patterns, whichever it needs. Its default prints an offset's seconds
    // if
    // there are any, and then the printer declines.
    String pattern = options.timestampFormatInWrite().replaceFirst("\\[XXXXX]$", "[XXX]");
    timestamps =
        known(pattern, PatternPrinter.of(pattern, ZoneOffsets.of(options.zoneId()), false));
    pattern = options.timestampNTZFormatInWrite();
    localTimestamps = known(pattern, PatternPrinter.ofLocal(pattern, false));
    pattern = options.dateFormatInWrite();
    dates = known(pattern, PatternPrinter.ofDates(pattern, false));
    root = printer(type);
  }

  @Override
  public boolean compute(CallbackVector[] arguments, int row, CallbackVector result) {
    output.truncate(0);
    isDeclined = false;
    root.print(arguments[0], row);
    if (!isDeclined) {
      result.setBytes(row, output.bytes(), 0, output.size());
    }
    return !isDeclined;
  }

  private Printer printer(DataType type) {
    return switch (JsonKind.of(type).orElseThrow(() -> Types.unsupported(type))) {
      case BOOLEAN -> (vector, row) -> output.add(vector.bits(row) == 0 ? "false" : "true");
      case BYTE, SHORT, INT, LONG -> (vector, row) -> printPlain(vector.bits(row), 0);
      case FLOAT -> (vector, row) -> printFloat(Float.intBitsToFloat((int) vector.bits(row)));
      case DOUBLE -> (vector, row) -> printDouble(Double.longBitsToDouble(vector.bits(row)));
      case DECIMAL ->
          (vector, row) ->
              printDecimal(vector.bits(row) >> 63, vector.bits(row), (DecimalType) type);
      case WIDE_DECIMAL ->
          (vector, row) ->
              printDecimal(vector.upperBits(row), vector.bits(row), (DecimalType) type);
      case STRING -> this::printText;
      case BINARY -> this::printBase64;
      case DATE -> times(dates, Days.DAY);
      case TIMESTAMP -> times(timestamps, 1);
      case TIMESTAMP_NTZ -> times(localTimestamps, 1);
      case STRUCT -> struct(((StructType) type).fields());
      case ARRAY -> sequence('[', orNull(((ArrayType) type).elementType()), ']');
      case MAP -> sequence('{', entry(orNull(((MapType) type).valueType())), '}');
    };
  }

  private Printer orNull(DataType type) {
    Printer value = printer(type);
    return (vector, row) -> {
      if (vector.isNull(row)) {
        output.add("null");
      } else {
        value.print(vector, row);
      }
    };
  }

  private Printer struct(StructField[] fields) {
    if (Stream.of(fields).anyMatch(field -> field.getExistenceDefaultValue().isDefined())) {
      throw new UnsupportedPlanException("to_json of a field with a default value");
    }
    byte[][] labels = Stream.of(fields).map(field -> label(field.name())).toArray(byte[][]::new);
    Printer[] values =
        Stream.of(fields)
            .map(field -> skipsNulls ? printer(field.dataType()) : orNull(field.dataType()))
            .toArray(Printer[]::new);
    return (vector, row) -> {
      output.add('{');
      int skipped = 1;
      for (int i = 0; i < values.length; i++) {
        CallbackVector field = vector.field(i);
        if (!skipsNulls || !field.isNull(row)) {
          output.add(labels[i], skipped, labels[i].length);
          skipped = 0;
          values[i].print(field, row);
        }
      }
      output.add('}');
    };
  }

  /** A comma, the quoted name and a colon. */
  private byte[] label(String name) {
    text.clear();
    text.append(name.getBytes(UTF_8));
    output.truncate(0);
    output.add(',');
    output.addQuoted(text);
    output.add(':');
    return Arrays.copyOf(output.bytes(), output.size());
  }

  private Printer sequence(char open, Printer element, char close) {
    return (vector, row) -> {
      output.add(open);
      int first = (int) vector.bits(row);
      int end = first + (int) vector.upperBits(row);
      for (int i = first; i < end; i++) {
        if (i > first) {
          output.add(',');
        }
        element.print(vector.elements(), i);
      }
      output.add(close);
    };
  }

  private Printer entry(Printer value) {
    return (entries, row) -> {
      printText(entries.field(0), row);
      output.add(':');
      value.print(entries.field(1), row);
    };
  }

  private Printer times(PatternPrinter printer, long unit) {
    if (ParserPolicy.isLegacy()) {
      throw new UnsupportedPlanException("to_json of times by the LEGACY parser policy");
    }
    int maxBytes = printer.maxBytes();
    return (vector, row) -> {
      long value = vector.bits(row);
      text.clear();
      text.extend(maxBytes);
      int end =
          Math.abs(value) < Long.MAX_VALUE / unit
              ? printer.print(value * unit, text.array(), 0)
              : -1;
      if (end < 0) {
        isDeclined = true;
      } else {
        text.truncate(end);
        output.addQuoted(text);
      }
    };
  }

  private void printText(CallbackVector vector, int row) {
    output.addQuoted(vector.address(row), vector.length(row));
  }

  private void printBase64(CallbackVector vector, int row) {
    byte[] encoded =
        Base64.getEncoder().encode(Arrays.copyOf(text.load(vector, row), text.length()));
    output.add('"');
    output.add(encoded, 0, encoded.length);
    output.add('"');
  }

  private void printFloat(float value) {
    output.add(Float.isFinite(value) ? Float.toString(value) : "\"" + value + "\"");
  }

  private void printDouble(double value) {
    if (Double.isFinite(value)) {
      output.addDouble(value);
    } else {
      output.add("\"" + value + "\"");
    }
  }

  private void printDecimal(long upper, long lower, DecimalType type) {
    int lackingDigits = type.scale() - MAX_PLAIN_PLACES;
    if (upper == lower >> 63
        && (lackingDigits <= 0
            || (lackingDigits <= Digits.MAX_LONG_DIGITS
                && Math.abs(lower) >= Digits.powerOfTen(lackingDigits)))) {
      printPlain(lower, type.scale());
    } else {
      output.add(
          Types.wideDecimal(upper, lower, type.precision(), type.scale())
              .toJavaBigDecimal()
              .toString());
    }
  }

  private void printPlain(long unscaled, int scale) {
    int at = output.extend(NumberPrinter.MAX_BYTES);
    output.truncate(NumberPrinter.printDecimal(unscaled, scale, output.bytes(), at));
  }

  private static PatternPrinter known(String pattern, Optional<PatternPrinter> printer) {
    return printer.orElseThrow(() -> new UnsupportedPlanException("the pattern " + pattern));
  }
}
