package dev.bellows.kernel.variant;

import static dev.bellows.pages.json.JsonInput.require;

import dev.bellows.engine.CallbackVector;
import dev.bellows.json.JsonOutput;
import dev.bellows.kernel.Bytes;
import dev.bellows.kernel.json.JsonKernel;
import dev.bellows.pages.json.JsonNumber;
import dev.bellows.values.Digits;
import dev.bellows.values.NumberParser;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.spark.sql.types.DecimalType;

/** {@code parse_json} and {@code try_parse_json}. */
public final class ParseJson extends JsonKernel {
  private final boolean failsOnError;
  private final VariantWriter variant = new VariantWriter();
  private final Bytes unescaped = new Bytes();

  public ParseJson(boolean failsOnError) {
    this.failsOnError = failsOnError;
  }

  @Override
  protected void read(int row, CallbackVector result) {
    variant.clear();
    addValue();
    require(json.isAtEnd());
    variant.writeTo(result, row);
  }

  @Override
  protected boolean setMalformed(int row, CallbackVector result) {
    return !failsOnError && super.setMalformed(row, result);
  }

  private void addValue() {
    switch (json.peek()) {
      case '"' -> addString();
      case '{' -> {
        int mark = variant.open();
        for (boolean more = json.hasFirst('}'); more; more = json.hasNext('}')) {
          json.readName();
          JsonOutput.appendText(json, variant.keys.text);
          variant.addField(mark);
          addValue();
        }
        variant.close(mark, true);
      }
      case '[' -> {
        int mark = variant.open();
        for (boolean more = json.hasFirst(']'); more; more = json.hasNext(']')) {
          variant.addElement();
          addValue();
        }
        variant.close(mark, false);
      }
      case 't', 'f' ->
          variant.addHeader(json.readBoolean() ? VariantFormat.TRUE : VariantFormat.FALSE);
      case 'n' -> {
        json.readNull();
        variant.addHeader(VariantFormat.NULL);
      }
      default -> addNumber(json.readNumber());
    }
  }

  private void addString() {
    json.readString();
    if (json.hasEscapes()) {
      unescaped.clear();
      JsonOutput.appendText(json, unescaped);
      variant.addString(unescaped.array(), 0, unescaped.length());
    } else {
      variant.addString(json.bytes(), json.textStart(), json.textLength());
    }
  }

  /** It takes the first that holds it of an integer, a decimal and a double. */
  private void addNumber(JsonNumber number) {
    if (number.hasExponent()) {
      addDouble(number);
    } else if (!number.isCompact()) {
      addLongNumber(number);
    } else if (number.isInteger()) {
      addInteger(number.signedDigits());
    } else {
      addDecimal(number.signedDigits(), number.scale());
    }
  }

  private void addLongNumber(JsonNumber number) {
    BigDecimal value = new BigDecimal(number.text());
    BigInteger unscaled = value.unscaledValue();
    int digits = Math.max(value.precision(), value.scale());
    if (number.isInteger() && unscaled.bitLength() < Long.SIZE) {
      addInteger(unscaled.longValue());
    } else if (digits <= Digits.MAX_LONG_DIGITS) {
      addDecimal(unscaled.longValue(), value.scale());
    } else if (digits <= DecimalType.MAX_PRECISION()) {
      variant.addHeader(VariantFormat.DECIMAL16);
      variant.addFixed(value.scale(), 1);
      variant.addFixed(unscaled.longValue(), Long.BYTES);
      variant.addFixed(unscaled.shiftRight(Long.SIZE).longValue(), Long.BYTES);
    } else {
      addDouble(number);
    }
  }

  private void addInteger(long value) {
    int header =
        value == (byte) value
            ? VariantFormat.INT8
            : value == (short) value
                ? VariantFormat.INT16
                : value == (int) value ? VariantFormat.INT32 : VariantFormat.INT64;
    variant.addHeader(header);
    variant.addFixed(value, VariantFormat.widthOf(header));
  }

  private void addDecimal(long unscaled, int scale) {
    boolean isShort =
        scale <= VariantFormat.DECIMAL4_DIGITS
            && Math.abs(unscaled) < Digits.powerOfTen(VariantFormat.DECIMAL4_DIGITS);
    variant.addHeader(isShort ? VariantFormat.DECIMAL4 : VariantFormat.DECIMAL8);
    variant.addFixed(scale, 1);
    variant.addFixed(unscaled, isShort ? Integer.BYTES : Long.BYTES);
  }

  private void addDouble(JsonNumber number) {
    double value = NumberParser.parseDouble(json.bytes(), number.start(), number.end());
    require(!Double.isNaN(value));
    variant.addHeader(VariantFormat.DOUBLE);
    variant.addFixed(Double.doubleToRawLongBits(value), Long.BYTES);
  }
}
