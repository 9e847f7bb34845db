package dev.bellows.lake.decode;

import com.fasterxml.jackson.core.io.NumberInput;
import dev.bellows.pages.json.JsonNumber;
import java.math.BigDecimal;
import java.util.stream.DoubleStream;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The values of numbers that were read straight from a record's bytes. */
final class JsonNumbers {
  // A double gives back any 15 digits and holds the powers of ten up to 22; a float, 6 and 10.
  private static final long DOUBLE_BOUND = 1_000_000_000_000_000L;
  private static final long FLOAT_BOUND = 1_000_000;
  private static final int FLOAT_POWERS = 10;
  private static final double[] POWERS =
      DoubleStream.iterate(1, power -> power * 10).limit(23).toArray();

  private JsonNumbers() {}

  /** As {@link Numbers#fit} gives it, or null if that takes more than a little arithmetic. */
  static @Nullable Object fit(JsonNumber number, Column column) {
    if (!number.isCompact()) {
      return null;
    }
    long signed = number.signedDigits();
    return switch (column.kind) {
      case LONG -> number.isInteger() ? Long.valueOf(signed) : null;
      case INTEGER ->
          number.isInteger() && signed == (int) signed ? Integer.valueOf((int) signed) : null;
      case DOUBLE ->
          number.digits() < DOUBLE_BOUND && Math.abs(number.scale()) < POWERS.length
              ? Double.valueOf(nearest(number))
              : null;
      case FLOAT ->
          number.digits() < FLOAT_BOUND && Math.abs(number.scale()) <= FLOAT_POWERS
              ? Float.valueOf((float) nearest(number))
              : null;
      case DECIMAL ->
          Numbers.decimal(
              BigDecimal.valueOf(signed, number.scale()), (Types.DecimalType) column.type);
      default -> null;
    };
  }

  /** As one of the {@link Values}. */
  static Object value(JsonNumber number) {
    if (number.isInteger() && number.isCompact()) {
      return number.signedDigits();
    }
    String text = number.text();
    boolean isNegative = number.isNegative();
    return number.isInteger()
            && NumberInput.inLongRange(isNegative ? text.substring(1) : text, isNegative)
        ? Long.valueOf(text)
        : new Values.Numeral(text);
  }

  /** One operation on two exact numbers rounds once. The integer -0 is plain zero. */
  private static double nearest(JsonNumber number) {
    long digits = number.digits();
    int scale = number.scale();
    double size = scale < 0 ? digits * POWERS[-scale] : digits / POWERS[scale];
    return number.isNegative() && (digits != 0 || !number.isInteger()) ? -size : size;
  }
}
