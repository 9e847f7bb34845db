package dev.bellows.lake.decode;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Reads a JSON object straight into a row. Only what may not fit becomes {@link Values} first. */
final class JsonDecoder implements Decoder {
  static final Source SCHEMALESS = describedBy(Types.StructType.of());

  /** A double holds any number of 15 digits, and these leave room for the point. */
  private static final int SURELY_EXACT_CHARACTERS = 16;

  /** The shortest number that is too small for a double is 1e-999. */
  private static final int SURELY_ZERO_CHARACTERS = 5;

  /** The record must be seen whole: a name comes twice, or it may be an envelope. */
  private static final class NeedsTree extends RuntimeException {
    private static final long serialVersionUID = 1L;

    NeedsTree() {
      super(null, null, false, false);
    }
  }

  private final JsonFactory factory;
  private final StructColumn table;
  private final Misfits misfits;
  private final Shape shape;
  private @Nullable ConnectEnvelope lastEnvelope;

  private JsonDecoder(Types.StructType known, StructColumn table, Misfits misfits, int maxDepth) {
    this.table = table;
    this.misfits = misfits;
    factory = JsonValues.factory(maxDepth);
    shape = new Shape(known, false);
  }

  static Source describedBy(Types.StructType known) {
    return (table, misfits, maxDepth) -> new JsonDecoder(known, table, misfits, maxDepth);
  }

  @Override
  public Row decode(byte[] bytes, int start) {
    lastEnvelope = null;
    try {
      try {
        return read(bytes, start, true);
      } catch (NeedsTree e) {
        misfits.clear();
        return read(bytes, start, false);
      }
    } catch (IOException e) {
      String what =
          e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.toString();
      throw BadRecord.because(
          (e instanceof StreamConstraintsException ? "past a limit: " : "not JSON: ") + what);
    }
  }

  @Override
  public Shape lastShape() {
    return lastEnvelope == null ? shape : new Shape(lastEnvelope.shape(), false);
  }

  private Row read(byte[] bytes, int start, boolean streams) throws IOException {
    try (JsonParser json = factory.createParser(bytes, start, bytes.length - start)) {
      if (json.nextToken() == null) {
        throw BadRecord.because("not JSON: the record is empty");
      }
      Row row =
          streams && json.isExpectedStartObjectToken()
              ? struct(json, table)
              : whole(JsonValues.read(json));
      if (json.nextToken() != null) {
        throw BadRecord.because("not JSON: more follows the first value");
      }
      return row;
    }
  }

  private Row whole(@Nullable Object value) {
    lastEnvelope = ConnectEnvelope.of(value, table);
    return Roots.fit(lastEnvelope == null ? value : lastEnvelope.value(), table, misfits);
  }

  @SuppressWarnings("ReferenceEquality") // Only the row itself can be an envelope.
  private Row struct(JsonParser json, StructColumn struct) throws IOException {
    Row row = struct.newRow(misfits);
    long seen = 0;
    boolean[] seenIfWide = row.size() > Long.SIZE ? new boolean[row.size()] : null;
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      int position = struct.positionOf(name);
      JsonToken token = json.nextToken();
      if (position == StructColumn.ABSENT) {
        if (struct == table && ConnectEnvelope.hasKey(name)) {
          throw new NeedsTree();
        } else if (struct.ignoresNew) {
          json.skipChildren();
        } else {
          struct.lack(name, JsonValues.read(json), misfits);
        }
        continue;
      }
      if (seenIfWide == null ? (seen >>> position & 1) != 0 : seenIfWide[position]) {
        throw new NeedsTree();
      }
      seen |= 1L << position;
      if (seenIfWide != null) {
        seenIfWide[position] = true;
      }
      int since = misfits.count();
      row.set(position, value(json, token, struct.columns[position]));
      misfits.inField(since, struct.names[position]);
    }
    return struct.complete(row);
  }

  private @Nullable Object value(JsonParser json, JsonToken token, Column column)
      throws IOException {
    if (token == JsonToken.VALUE_NULL) {
      return null;
    }
    Object usual =
        switch (column.kind) {
          case STRING -> token == JsonToken.VALUE_STRING ? text(json) : null;
          case LONG -> JsonValues.isLong(json) ? Long.valueOf(json.getLongValue()) : null;
          case INTEGER ->
              token == JsonToken.VALUE_NUMBER_INT
                      && json.getNumberType() == JsonParser.NumberType.INT
                  ? Integer.valueOf(json.getIntValue())
                  : null;
          case DOUBLE -> token.isNumeric() ? fraction(json, token) : null;
          case FLOAT -> token.isNumeric() ? smallFraction(json) : null;
          case BOOLEAN -> token.isBoolean() ? Boolean.valueOf(token == JsonToken.VALUE_TRUE) : null;
          case STRUCT ->
              token == JsonToken.START_OBJECT ? struct(json, (StructColumn) column) : null;
          case LIST ->
              token == JsonToken.START_ARRAY ? list(json, (CollectionColumn) column) : null;
          case MAP -> token == JsonToken.START_OBJECT ? map(json, (CollectionColumn) column) : null;
          default -> null;
        };
    return usual != null ? usual : column.fit(requireNonNull(JsonValues.read(json)), misfits);
  }

  private static @Nullable String text(JsonParser json) throws IOException {
    String text = json.getText();
    return Values.isWellFormed(text) ? text : null;
  }

  private static @Nullable Double fraction(JsonParser json, JsonToken token) throws IOException {
    int length = json.getTextLength() + (token == JsonToken.VALUE_NUMBER_INT ? 1 : 0);
    if (token == JsonToken.VALUE_NUMBER_INT && length > SURELY_EXACT_CHARACTERS) {
      return null;
    }
    double value = json.getDoubleValue();
    boolean isExact =
        length <= SURELY_EXACT_CHARACTERS
            ? isNormal(Math.abs(value), Double.MIN_NORMAL, Double.MAX_VALUE, length)
            : Numbers.shortest(value).equals(json.getText());
    return isExact ? value : null;
  }

  private static @Nullable Float smallFraction(JsonParser json) throws IOException {
    // A float holds any number of 6 digits.
    int length = json.getTextLength();
    if (length > (json.hasToken(JsonToken.VALUE_NUMBER_INT) ? 6 : 7)) {
      return null;
    }
    double value = json.getDoubleValue();
    return isNormal(Math.abs(value), Float.MIN_NORMAL, Float.MAX_VALUE, length)
        ? (float) value
        : null;
  }

  private static boolean isNormal(double size, double least, double most, int length) {
    return size == 0 ? length <= SURELY_ZERO_CHARACTERS : size >= least && size <= most;
  }

  private @Nullable Object list(JsonParser json, CollectionColumn column) throws IOException {
    if (column.isBlank) {
      return null;
    }
    List<@Nullable Object> list = new ArrayList<>();
    for (JsonToken token = json.nextToken();
        token != JsonToken.END_ARRAY;
        token = json.nextToken()) {
      int since = misfits.count();
      column.add(list, value(json, token, column.item), since, misfits);
    }
    return list;
  }

  private @Nullable Object map(JsonParser json, CollectionColumn column) throws IOException {
    if (column.isBlank) {
      return null;
    }
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
      JsonToken token = json.nextToken();
      int since = misfits.count();
      if (CollectionColumn.isFree(map, key)) {
        column.putFitted(map, key, value(json, token, column.item), since, misfits);
      } else {
        column.put(map, key, JsonValues.read(json), misfits);
      }
    }
    return map;
  }
}
