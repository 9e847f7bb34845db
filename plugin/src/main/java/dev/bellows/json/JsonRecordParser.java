package dev.bellows.json;

import static dev.bellows.pages.json.JsonInput.require;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.bellows.columnar.ValueSink;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.pages.json.FieldLookup;
import dev.bellows.pages.json.JsonInput;
import dev.bellows.pages.json.JsonNumber;
import dev.bellows.values.Days;
import dev.bellows.values.DecimalParser;
import dev.bellows.values.Digits;
import dev.bellows.values.NumberParser;
import java.util.Arrays;
import java.util.Base64;
import java.util.Locale;
import java.util.function.IntPredicate;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/**
 * Reads a record of strict JSON into a schema, as Spark's {@code JacksonParser} does. Strict JSON
 * means the same under all of the options that allow more. It declines a record that has a field
 * twice, since a pushed filter would see the first and the row would hold the last. It serves one
 * thread, and is made under the query's {@code SQLConf}.
 */
public final class JsonRecordParser {
  /** What became of a record. */
  public enum Outcome {
    TAKEN,
    /**
     * A field of the record itself had the wrong kind of value, such as text for a number, and is
     * null. Spark calls the record corrupt, and the other fields are its partial result.
     */
    PARTIAL,
    /** A filter refused one of its fields. Like Spark, it has not looked at the rest. */
    DROPPED,
    DECLINED
  }

  private static final String EXACT_STRINGS = "spark.sql.json.enableExactStringParsing";
  private static final String EMPTY_STRINGS = "spark.sql.legacy.json.allowEmptyString.enabled";
  private static final int ROOT = 0;

  private final JsonTarget root;
  private final JsonInput json;
  private final JsonSlots slots = new JsonSlots();
  private final int maxBytes;

  /** Whether a value that is no string goes to a field of text as it is spelled. */
  private final boolean keepsSpelling;

  private final boolean hasPlainDecimals;
  private final boolean refusesEmptyStrings;
  private IntPredicate drops = field -> false;
  private boolean isPartial;
  private boolean isDropped;

  private JsonRecordParser(DataType schema, JSONOptions options, boolean isFromBytes) {
    root = JsonTarget.ofRecord(schema, options);
    StreamReadConstraints limits = options.buildJsonFactory().streamReadConstraints();
    if (limits.getMaxNumberLength() < JsonNumber.LONGEST) {
      throw new UnsupportedPlanException("the option maxNumLen");
    }
    json = new JsonInput(Math.min(JsonLimits.MAX_DEPTH, limits.getMaxNestingDepth()));
    maxBytes = Math.min(JsonLimits.MAX_BYTES, limits.getMaxStringLength());
    keepsSpelling = isFromBytes && isOn(EXACT_STRINGS);
    hasPlainDecimals = options.locale().equals(Locale.US);
    refusesEmptyStrings = !isOn(EMPTY_STRINGS);
  }

  /**
   * For the lines of a file.
   *
   * @param schema without the column for corrupt records
   * @throws UnsupportedPlanException if a type or an option has no fast form
   */
  public static JsonRecordParser ofLines(StructType schema, JSONOptions options) {
    return new JsonRecordParser(schema, options, options.encoding().isEmpty());
  }

  /** As {@link #ofLines}, for {@code from_json}, whose schema may be an array or a map. */
  public static JsonRecordParser ofStrings(DataType schema, JSONOptions options) {
    return new JsonRecordParser(schema, options, false);
  }

  /** Whether the record is {@link Outcome#TAKEN}. */
  public boolean parse(byte[] bytes, int from, int to) {
    return read(bytes, from, to) == Outcome.TAKEN;
  }

  /** The bytes must stay as they are until the record is written. */
  public Outcome read(byte[] bytes, int from, int to) {
    return read(bytes, from, to, field -> false);
  }

  /**
   * The same, but asks a filter whether to drop the record, after each field of the record itself
   * that fits its type.
   */
  public Outcome read(byte[] bytes, int from, int to, IntPredicate filter) {
    json.reset(bytes, from, to);
    if (to - from > maxBytes || json.isAtEnd() || isMisfit(root)) {
      return Outcome.DECLINED;
    }
    slots.reset(bytes);
    drops = filter;
    isPartial = false;
    isDropped = false;
    try {
      require(json.peek() != 'n');
      readValue(root, slots.add(1));
    } catch (JsonInput.Unusual e) {
      return Outcome.DECLINED;
    }
    if (json.hasOddName() || !(isDropped || json.isAtEnd())) {
      return Outcome.DECLINED;
    }
    return isDropped ? Outcome.DROPPED : isPartial ? Outcome.PARTIAL : Outcome.TAKEN;
  }

  /** Gives a filter the field that it is asked about. It is not written again with the others. */
  public void writeEarly(int field, ValueSink column, int row) {
    int slot = slots.firstOf(ROOT) + field;
    slots.write(slot, root.parts[field], column, row);
    slots.setWritten(slot);
  }

  /** Gives each field of the last record to its column. */
  public void write(ValueSink[] columns, int row) {
    int first = slots.firstOf(ROOT);
    for (int field = 0; field < root.parts.length; field++) {
      slots.write(first + field, root.parts[field], columns[field], row);
    }
  }

  /** Gives the last record as one value. */
  public void write(ValueSink column, int row) {
    slots.write(ROOT, root, column, row);
  }

  /** False for a setting that this Spark lacks. */
  private static boolean isOn(String key) {
    return SQLConf.get().isModifiable(key)
        && Boolean.parseBoolean(SQLConf.get().getConfString(key).strip());
  }

  /** Whether the next token is of a kind that Spark never converts to the type. */
  private boolean isMisfit(JsonTarget type) {
    int first = json.peek();
    boolean isNumber = first != '"' && first <= '9';
    return first != 'n'
        && switch (type.kind) {
          case STRING -> false;
          case BOOLEAN -> first != 't' && first != 'f';
          case BYTE, SHORT, INT, LONG -> !isNumber;
          case FLOAT, DOUBLE, DECIMAL, WIDE_DECIMAL, TIMESTAMP -> !isNumber && first != '"';
          case BINARY, DATE, TIMESTAMP_NTZ -> first != '"';
          case STRUCT, MAP -> first != '{';
          case ARRAY -> first != '[';
        };
  }

  /** False if it has passed a value of the wrong kind. */
  private boolean readValue(JsonTarget type, int slot) {
    int first = json.peek();
    if (first == 'n') {
      json.readNull();
      slots.setNull(slot);
    } else if (type.kind == JsonKind.STRING) {
      readText(first, slot);
    } else if (isMisfit(type)) {
      json.skipValue();
      return false;
    } else if (first == '"') {
      json.readString();
      return convertString(type, slot);
    } else if (first <= '9') {
      return convertNumber(json.readNumber(), type, slot);
    } else if (type.kind == JsonKind.BOOLEAN) {
      slots.setBits(slot, json.readBoolean() ? 1 : 0);
    } else if (type.kind == JsonKind.STRUCT) {
      readStruct(type, slot);
    } else {
      readElements(type, slot);
    }
    return true;
  }

  private void readStruct(JsonTarget type, int slot) {
    FieldLookup fields = requireNonNull(type.fields);
    int first = slots.add(type.parts.length);
    slots.setNested(slot, first, 0);
    for (boolean more = json.hasFirst('}'); more; more = json.hasNext('}')) {
      json.readName();
      int field = fields.positionOf(json);
      if (field == FieldLookup.ABSENT) {
        json.skipValue();
        continue;
      }
      require(slots.isAbsent(first + field));
      if (!readValue(type.parts[field], first + field)) {
        // Deeper partial results differ between versions and settings.
        require(slot == ROOT && refusesEmptyStrings);
        slots.setNull(first + field);
        isPartial = true;
      } else if (slot == ROOT && drops.test(field)) {
        // Jackson looks at what follows a word.
        require(json.peek() == ',' || json.peek() == '}');
        isDropped = true;
        return;
      }
    }
  }

  private void readElements(JsonTarget type, int slot) {
    boolean isMap = type.kind == JsonKind.MAP;
    char close = isMap ? '}' : ']';
    int first = 0;
    int last = 0;
    int count = 0;
    for (boolean more = json.hasFirst(close); more; more = json.hasNext(close)) {
      int element = slots.add(1 + (isMap ? JsonSlots.KEY : JsonSlots.LINK));
      if (count++ == 0) {
        first = element;
      } else {
        slots.setBits(last + JsonSlots.LINK, element);
      }
      last = element;
      if (isMap) {
        json.readName();
        keepString(element + JsonSlots.KEY);
      }
      require(readValue(type.parts[0], element));
    }
    slots.setNested(slot, first, count);
  }

  private void readText(int first, int slot) {
    if (first == '"') {
      json.readString();
      keepString(slot);
    } else if (keepsSpelling) {
      int start = json.position();
      json.skipValue();
      slots.setFromRecord(slot, start, json.position());
    } else {
      int start = slots.buffer.size();
      slots.buffer.reprint(json);
      slots.setFromBuffer(slot, start);
    }
  }

  private void keepString(int slot) {
    if (json.hasEscapes()) {
      int start = slots.buffer.size();
      slots.buffer.addText(json);
      slots.setFromBuffer(slot, start);
    } else {
      slots.setFromRecord(slot, json.textStart(), json.textEnd());
    }
  }

  private boolean convertString(JsonTarget type, int slot) {
    byte[] text = json.bytes();
    int from = json.textStart();
    int to = json.textEnd();
    if (json.hasEscapes()) {
      from = slots.buffer.size();
      slots.buffer.addText(json);
      text = slots.buffer.bytes();
      to = slots.buffer.size();
    }
    if (from == to && type.kind != JsonKind.BINARY) {
      return false;
    }
    switch (type.kind) {
      case FLOAT, DOUBLE -> {
        // Spark takes only the names of NaN and of the infinities.
        require(text[to - 1] != 'N' && text[to - 1] != 'F' && text[to - 1] != 'y');
        return false;
      }
      case DECIMAL, WIDE_DECIMAL -> {
        require(hasPlainDecimals);
        convertDecimal(text, from, to, type, slot);
      }
      case BINARY -> convertBase64(Arrays.copyOfRange(text, from, to), slot);
      default -> slots.setBits(slot, taken(requireNonNull(type.times).parse(text, from, to)));
    }
    return true;
  }

  private boolean convertNumber(JsonNumber number, JsonTarget type, int slot) {
    switch (type.kind) {
      case FLOAT -> {
        float value = NumberParser.parseFloat(json.bytes(), number.start(), number.end());
        require(!Float.isNaN(value) && !JsonOutput.isMinusZero(number));
        slots.setBits(slot, Float.floatToRawIntBits(value));
      }
      case DOUBLE -> {
        double value = NumberParser.parseDouble(json.bytes(), number.start(), number.end());
        require(!Double.isNaN(value) && !JsonOutput.isMinusZero(number));
        slots.setBits(slot, Double.doubleToRawLongBits(value));
      }
      case DECIMAL, WIDE_DECIMAL ->
          convertDecimal(json.bytes(), number.start(), number.end(), type, slot);
      default -> {
        if (!number.isInteger()) {
          return false;
        }
        slots.setBits(slot, integer(number, type.kind));
      }
    }
    return true;
  }

  private long integer(JsonNumber number, JsonKind kind) {
    long value =
        number.isCompact()
            ? number.signedDigits()
            : taken(NumberParser.parseLong(json.bytes(), number.start(), number.end()));
    if (kind == JsonKind.TIMESTAMP) {
      require(Math.abs(value) <= Long.MAX_VALUE / Days.SECOND);
      return value * Days.SECOND;
    }
    require(kind.holds(value));
    return value;
  }

  private void convertDecimal(byte[] text, int from, int to, JsonTarget type, int slot) {
    DecimalParser decimal = requireNonNull(type.decimals);
    require(decimal.parse(text, from, to));
    if (type.kind == JsonKind.DECIMAL) {
      slots.setBits(slot, decimal.lower());
    } else {
      slots.setWide(slot, decimal.lower(), decimal.upper());
    }
  }

  private void convertBase64(byte[] text, int slot) {
    // Jackson needs the padding, and the JDK does not.
    require(text.length % 4 == 0);
    int start = slots.buffer.size();
    try {
      byte[] bytes = Base64.getDecoder().decode(text);
      slots.buffer.add(bytes, 0, bytes.length);
    } catch (IllegalArgumentException e) {
      require(false);
    }
    slots.setFromBuffer(slot, start);
  }

  private static long taken(long parsed) {
    require(parsed != Digits.DECLINED);
    return parsed;
  }
}
