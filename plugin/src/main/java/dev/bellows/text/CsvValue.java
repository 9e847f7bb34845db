package dev.bellows.text;

import static dev.bellows.values.Digits.DECLINED;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import dev.bellows.columnar.ValueSink;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.interop.Scala;
import dev.bellows.values.DecimalParser;
import dev.bellows.values.Digits;
import dev.bellows.values.NumberParser;
import dev.bellows.values.ReaderTimes;
import java.util.Arrays;
import java.util.Locale;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** Converts the text of a CSV field to a column's type. Not safe for several threads. */
final class CsvValue {
  private static final CharMatcher DIGITS = CharMatcher.inRange('0', '9');
  private static final CharMatcher INTEGER_PARTS = DIGITS.or(CharMatcher.anyOf("+-"));

  /** A switch over these costs less for each field than a call of an interface. */
  private enum Kind {
    TEXT,
    INTEGER,
    BOOLEAN,
    FLOAT,
    DOUBLE,
    DECIMAL,
    WIDE_DECIMAL,
    TIME
  }

  private final Kind kind;
  private final byte[] nullValue;
  private final byte[] nan;
  private final byte[] negativeInfinity;
  private final byte[] positiveInfinity;
  private long greatest;
  private @Nullable DecimalParser decimals;
  private @Nullable ReaderTimes times;

  /** Throws if the type, its pattern or the locale has no fast form. */
  CsvValue(DataType type, CSVOptions options) {
    nullValue = options.nullValue().getBytes(UTF_8);
    nan = options.nanValue().getBytes(UTF_8);
    negativeInfinity = options.negativeInf().getBytes(UTF_8);
    positiveInfinity = options.positiveInf().getBytes(UTF_8);
    if (type instanceof StringType) {
      kind = Kind.TEXT;
    } else if (type instanceof IntegralType) {
      kind = Kind.INTEGER;
      greatest = Long.MAX_VALUE >> (Long.SIZE - Byte.SIZE * type.defaultSize());
    } else if (type.equals(DataTypes.BooleanType)) {
      kind = Kind.BOOLEAN;
    } else if (type.equals(DataTypes.FloatType)) {
      kind = Kind.FLOAT;
    } else if (type.equals(DataTypes.DoubleType)) {
      kind = Kind.DOUBLE;
    } else if (type instanceof DecimalType decimal) {
      Locale locale = options.locale();
      Examined.refuseIf(!locale.equals(Locale.US), "reading decimals in the locale " + locale);
      kind = decimal.precision() > Digits.MAX_LONG_DIGITS ? Kind.WIDE_DECIMAL : Kind.DECIMAL;
      decimals = new DecimalParser(decimal.precision(), decimal.scale());
    } else {
      kind = Kind.TIME;
      times = times(type, options);
    }
  }

  private static ReaderTimes times(DataType type, CSVOptions options) {
    Locale locale = options.locale();
    if (type.equals(DataTypes.DateType)) {
      return ReaderTimes.ofDates(Scala.optional(options.dateFormatInRead()), locale);
    } else if (type.equals(DataTypes.TimestampType)) {
      return ReaderTimes.ofInstants(
          Scala.optional(options.timestampFormatInRead()), locale, options.zoneId());
    } else if (type.equals(DataTypes.TimestampNTZType)) {
      return ReaderTimes.ofLocal(Scala.optional(options.timestampNTZFormatInRead()), locale);
    }
    throw new UnsupportedPlanException("the type " + type.simpleString() + " in CSV");
  }

  /** False, with nothing set, leaves the text to Spark. */
  boolean set(byte[] text, int from, int to, ValueSink column, int row) {
    if (is(nullValue, text, from, to)) {
      column.setNull(row);
      return true;
    }
    return switch (kind) {
      case TEXT -> setText(text, from, to, column, row);
      case INTEGER -> {
        long value = NumberParser.parseLong(text, from, to);
        yield value >= ~greatest && value <= greatest && setBits(value, column, row);
      }
      case BOOLEAN -> setBits(NumberParser.parseBoolean(text, from, to), column, row);
      case FLOAT, DOUBLE -> setFloating(text, from, to, column, row);
      case DECIMAL, WIDE_DECIMAL -> setDecimal(text, from, to, column, row);
      case TIME -> setBits(requireNonNull(times).parse(text, from, to), column, row);
    };
  }

  /** Whether Spark is sure to fail on a text that {@link #set} has declined, such as "n/a". */
  boolean isMisfit(byte[] text, int from, int to) {
    if (!Bytes.isAscii(text, from, to)) {
      // Java reads the digits of any script.
      return false;
    }
    String value = new String(text, from, to - from, US_ASCII);
    return switch (kind) {
      case BOOLEAN -> true;
      case INTEGER -> !INTEGER_PARTS.matchesAllOf(value);
      case FLOAT, DOUBLE, DECIMAL, WIDE_DECIMAL ->
          DIGITS.matchesNoneOf(value) && !value.contains("NaN") && !value.contains("Infinity");
      case TEXT, TIME -> false;
    };
  }

  /** Spark replaces bytes that are not UTF-8. */
  private static boolean setText(byte[] text, int from, int to, ValueSink column, int row) {
    boolean isValid = Bytes.isAscii(text, from, to) || Utf8.isWellFormed(text, from, to - from);
    if (isValid) {
      column.setBytes(row, text, from, to - from);
    }
    return isValid;
  }

  private boolean setDecimal(byte[] text, int from, int to, ValueSink column, int row) {
    DecimalParser parser = requireNonNull(decimals);
    if (!parser.parse(text, from, to)) {
      return false;
    } else if (kind == Kind.WIDE_DECIMAL) {
      column.setWide(row, parser.lower(), parser.upper());
    } else {
      column.setBits(row, parser.lower());
    }
    return true;
  }

  private boolean setFloating(byte[] text, int from, int to, ValueSink column, int row) {
    boolean isFloat = kind == Kind.FLOAT;
    double value;
    if (is(nan, text, from, to)) {
      value = Double.NaN;
    } else if (is(negativeInfinity, text, from, to)) {
      value = Double.NEGATIVE_INFINITY;
    } else if (is(positiveInfinity, text, from, to)) {
      value = Double.POSITIVE_INFINITY;
    } else {
      value =
          isFloat
              ? NumberParser.parseFloat(text, from, to)
              : NumberParser.parseDouble(text, from, to);
      if (Double.isNaN(value)) {
        return false;
      }
    }
    column.setBits(
        row, isFloat ? Float.floatToIntBits((float) value) : Double.doubleToLongBits(value));
    return true;
  }

  private static boolean setBits(long bits, ValueSink column, int row) {
    if (bits != DECLINED) {
      column.setBits(row, bits);
    }
    return bits != DECLINED;
  }

  private static boolean is(byte[] word, byte[] text, int from, int to) {
    return word.length == to - from && Arrays.equals(word, 0, word.length, text, from, to);
  }
}
