package dev.bellows.kernel.variant;

import static dev.bellows.pages.json.JsonInput.require;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.bellows.columnar.Types;
import dev.bellows.engine.CallbackVector;
import dev.bellows.json.JsonKind;
import dev.bellows.values.DecimalParser;
import dev.bellows.values.Digits;
import dev.bellows.values.IsoTimes;
import dev.bellows.values.NumberParser;
import dev.bellows.values.NumberPrinter;
import dev.bellows.values.ZoneOffsets;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/** Casts the usual scalars of a variant to one type, where that cannot fail. */
final class VariantCast {
  private static final byte[] TRUE = "true".getBytes(US_ASCII);
  private static final byte[] FALSE = "false".getBytes(US_ASCII);

  /** Below this, every JDK's {@code BigDecimal} gives the nearest double. */
  private static final long MAX_EXACT_DIGITS = 1L << 52;

  private final JsonKind kind;
  private final ZoneOffsets zone;
  private final @Nullable DecimalParser decimals;
  private final byte[] printed = new byte[NumberPrinter.MAX_BYTES];

  VariantCast(DataType type, ZoneOffsets zone) {
    kind =
        JsonKind.of(type)
            .filter(found -> Types.isPlain(type) && found != JsonKind.BINARY)
            .orElseThrow(() -> Types.unsupported(type));
    this.zone = zone;
    decimals =
        type instanceof DecimalType decimal
            ? new DecimalParser(decimal.precision(), decimal.scale())
            : null;
  }

  /** False if it declines, unless it throws. */
  boolean cast(VariantReader variant, int value, int row, CallbackVector result) {
    int type = variant.basicType(value);
    int header = type == VariantFormat.SHORT_STRING ? VariantFormat.STRING : variant.header(value);
    if (type == VariantFormat.OBJECT || type == VariantFormat.ARRAY) {
      return false;
    }
    switch (header) {
      case VariantFormat.NULL -> result.setNull(row);
      case VariantFormat.TRUE, VariantFormat.FALSE -> {
        byte[] word = header == VariantFormat.TRUE ? TRUE : FALSE;
        return fromText(word, 0, word.length, row, result);
      }
      case VariantFormat.STRING -> {
        int from = variant.textStart(value);
        int to = variant.textEnd(value);
        variant.requireUtf8(from, to);
        return fromText(variant.bytes(), from, to, row, result);
      }
      case VariantFormat.INT8, VariantFormat.INT16, VariantFormat.INT32, VariantFormat.INT64 -> {
        return fromNumber(variant.signed(value + 1, VariantFormat.widthOf(header)), 0, row, result);
      }
      case VariantFormat.DECIMAL4, VariantFormat.DECIMAL8 -> {
        int scale = (int) variant.signed(value + 1, 1);
        long unscaled = variant.signed(value + 2, VariantFormat.widthOf(header) - 1);
        int digits =
            header == VariantFormat.DECIMAL4
                ? VariantFormat.DECIMAL4_DIGITS
                : Digits.MAX_LONG_DIGITS;
        long limit = Digits.powerOfTen(digits);
        require(scale >= 0 && scale <= digits && unscaled < limit && unscaled > -limit);
        for (; scale > 0 && unscaled % 10 == 0; scale--) {
          unscaled /= 10;
        }
        return fromNumber(unscaled, scale, row, result);
      }
      default -> {
        if (header != ownHeader()) {
          return false;
        }
        result.setBits(row, variant.signed(value + 1, VariantFormat.widthOf(header)));
      }
    }
    return true;
  }

  /** That of the values which need no cast. */
  private int ownHeader() {
    return switch (kind) {
      case DOUBLE -> VariantFormat.DOUBLE;
      case FLOAT -> VariantFormat.FLOAT;
      case DATE -> VariantFormat.DATE;
      case TIMESTAMP -> VariantFormat.TIMESTAMP;
      case TIMESTAMP_NTZ -> VariantFormat.TIMESTAMP_NTZ;
      default -> VariantFormat.NULL;
    };
  }

  private boolean fromNumber(long unscaled, int scale, int row, CallbackVector result) {
    boolean isExact = scale == 0 || Math.abs(unscaled) < MAX_EXACT_DIGITS;
    long power = Digits.powerOfTen(scale);
    return switch (kind) {
      case BYTE, SHORT, INT, LONG ->
          isExact && setInteger(scale == 0 ? unscaled : unscaled / power, row, result);
      case DOUBLE -> isExact && setDouble((double) unscaled / (double) power, row, result);
      case STRING, DECIMAL, WIDE_DECIMAL ->
          fromText(
              printed, 0, NumberPrinter.printDecimal(unscaled, scale, printed, 0), row, result);
      default -> false;
    };
  }

  private boolean fromText(byte[] text, int from, int to, int row, CallbackVector result) {
    return switch (kind) {
      case STRING -> {
        result.setBytes(row, text, from, to - from);
        yield true;
      }
      case BOOLEAN -> set(NumberParser.parseBoolean(text, from, to), row, result);
      case BYTE, SHORT, INT, LONG ->
          setInteger(NumberParser.parseLong(text, from, to), row, result);
      case DOUBLE -> setDouble(NumberParser.parseDouble(text, from, to), row, result);
      case DECIMAL, WIDE_DECIMAL -> setDecimal(text, from, to, row, result);
      case DATE -> set(IsoTimes.parseDate(text, from, to), row, result);
      case TIMESTAMP -> set(IsoTimes.parseTimestamp(text, from, to, zone), row, result);
      case TIMESTAMP_NTZ -> set(IsoTimes.parseLocal(text, from, to, true), row, result);
      default -> false;
    };
  }

  private boolean setDecimal(byte[] text, int from, int to, int row, CallbackVector result) {
    DecimalParser decimal = requireNonNull(decimals);
    if (!decimal.parse(text, from, to)) {
      return false;
    }
    result.setBits(row, decimal.lower());
    if (kind == JsonKind.WIDE_DECIMAL) {
      result.setUpperBits(row, decimal.upper());
    }
    return true;
  }

  private boolean setInteger(long value, int row, CallbackVector result) {
    return kind.holds(value) && set(value, row, result);
  }

  private static boolean setDouble(double value, int row, CallbackVector result) {
    result.setBits(row, Double.doubleToRawLongBits(value));
    return !Double.isNaN(value);
  }

  private static boolean set(long parsed, int row, CallbackVector result) {
    result.setBits(row, parsed);
    return parsed != Digits.DECLINED;
  }
}
