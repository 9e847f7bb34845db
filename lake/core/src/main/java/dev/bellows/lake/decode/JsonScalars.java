package dev.bellows.lake.decode;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Base64;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;

/** Reads JSON values into primitive columns. One that the column cannot hold is refused. */
final class JsonScalars {
  private static final JsonFactory WRITING = new JsonFactory();

  private JsonScalars() {}

  static JsonDecoder.Value of(Type type) {
    return switch (type.typeId()) {
      case BOOLEAN ->
          json -> {
            expect(json, json.currentToken().isBoolean(), "true or false");
            return json.getBooleanValue();
          };
      case INTEGER -> JsonScalars::smallWhole;
      case LONG -> JsonScalars::whole;
      case FLOAT -> json -> (float) fraction(json, Float.MAX_VALUE);
      case DOUBLE -> json -> fraction(json, Double.MAX_VALUE);
      case DECIMAL ->
          json ->
              parsed(json, type, text -> Scalars.decimal(number(text), (Types.DecimalType) type));
      case STRING -> JsonScalars::text;
      case DATE ->
          json -> parsed(json, type, text -> Times.days(LocalDate.parse(text).toEpochDay()));
      case TIME ->
          json -> parsed(json, type, text -> DateTimeUtil.microsFromTime(LocalTime.parse(text)));
      case TIMESTAMP ->
          json ->
              json.currentToken().isNumeric()
                  ? parsed(
                      json, type, text -> Times.micros(Long.parseLong(text), TimeUnit.MILLISECONDS))
                  : parsed(json, type, Times::micros);
      case UUID -> json -> parsed(json, type, Scalars::uuid);
      default ->
          json ->
              parsed(
                  json,
                  type,
                  text -> Scalars.binary(ByteBuffer.wrap(Base64.getDecoder().decode(text)), type));
    };
  }

  static void expect(JsonParser json, boolean isMet, String expected) throws IOException {
    if (!isMet) {
      throw BadRecord.because("expected " + expected + ", found " + found(json));
    }
  }

  private static String found(JsonParser json) throws IOException {
    if (!json.hasCurrentToken()) {
      return "nothing";
    }
    return switch (json.currentToken()) {
      case START_OBJECT -> "an object";
      case START_ARRAY -> "an array";
      case VALUE_STRING -> "the text '" + json.getText() + "'";
      default -> json.getText();
    };
  }

  private static int smallWhole(JsonParser json) throws IOException {
    long value = whole(json);
    if (value != (int) value) {
      throw BadRecord.misfit(value + " does not fit an int");
    }
    return (int) value;
  }

  private static long whole(JsonParser json) throws IOException {
    if (json.hasToken(JsonToken.VALUE_NUMBER_INT)
        && json.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
      return json.getLongValue();
    }
    expect(json, json.currentToken().isNumeric(), "a number");
    return parsed(json, "whole number of 64 bits", text -> number(text).longValueExact());
  }

  private static double fraction(JsonParser json, double largest) throws IOException {
    expect(json, json.currentToken().isNumeric(), "a number");
    double value = json.getDoubleValue();
    if (Math.abs(value) > largest) {
      throw BadRecord.misfit(json.getText() + " is too large");
    }
    return value;
  }

  /** A string column takes any value, and keeps an object or array as JSON. */
  private static String text(JsonParser json) throws IOException {
    expect(json, !json.hasToken(JsonToken.VALUE_NULL), "a value");
    if (json.currentToken().isScalarValue()) {
      return Scalars.text(json.getText());
    }
    StringWriter text = new StringWriter();
    try (JsonGenerator copy = WRITING.createGenerator(text)) {
      int depth = 0;
      for (JsonToken token = json.currentToken(); ; token = json.nextToken()) {
        if (token.isNumeric()) {
          copy.writeNumber(json.getText());
        } else {
          copy.copyCurrentEvent(json);
        }
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        if (depth == 0) {
          break;
        }
      }
    }
    return Scalars.text(text.toString());
  }

  /** The time to parse a number grows with the square of its digits. */
  private static BigDecimal number(String text) {
    if (text.length() > StreamReadConstraints.DEFAULT_MAX_NUM_LEN) {
      throw new NumberFormatException();
    }
    return new BigDecimal(text);
  }

  private static <T> T parsed(JsonParser json, Object type, Function<String, T> parser)
      throws IOException {
    try {
      if (json.hasToken(JsonToken.VALUE_STRING) || json.currentToken().isNumeric()) {
        return parser.apply(json.getText());
      }
    } catch (DateTimeException
        | IllegalArgumentException
        | ArithmeticException
        | IndexOutOfBoundsException e) {
      throw notA(type, json);
    }
    throw notA(type, json);
  }

  private static BadRecord notA(Object type, JsonParser json) throws IOException {
    return BadRecord.because("expected a " + type + ", found " + found(json));
  }
}
