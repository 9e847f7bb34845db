package dev.bellows.text;

import static dev.bellows.values.Digits.DECLINED;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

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
import org.apache.spark.sql.types.FractionalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;

/** Converts the text of a CSV field to a column's type. Not safe for several threads. */
interface CsvValue {
  CharMatcher DIGITS = CharMatcher.inRange('0', '9');
  CharMatcher INTEGER_PARTS = DIGITS.or(CharMatcher.anyOf("+-"));

  /** False, with nothing set, leaves the line to Spark. */
  boolean set(byte[] text, int from, int to, ValueSink column, int row);

  /** Throws if the type, or its pattern, has no fast form. */
  static CsvValue of(DataType type, CSVOptions options) {
    Locale locale = options.locale();
    if (type instanceof StringType) {
      return CsvValue::setText;
    } else if (type instanceof DecimalType decimal) {
      Examined.refuseIf(!locale.equals(Locale.US), "reading decimals in the locale " + locale);
      return decimal(decimal);
    } else if (type.equals(DataTypes.LongType)) {
      return integer(Long.MAX_VALUE);
    } else if (type.equals(DataTypes.IntegerType)) {
      return integer(Integer.MAX_VALUE);
    } else if (type.equals(DataTypes.ShortType)) {
      return integer(Short.MAX_VALUE);
    } else if (type.equals(DataTypes.ByteType)) {
      return integer(Byte.MAX_VALUE);
    } else if (type.equals(DataTypes.BooleanType)) {
      return (text, from, to, column, row) ->
          setBits(NumberParser.parseBoolean(text, from, to), column, row);
    } else if (type.equals(DataTypes.DoubleType) || type.equals(DataTypes.FloatType)) {
      return floating(type.equals(DataTypes.FloatType), options);
    } else if (type.equals(DataTypes.DateType)) {
      return time(ReaderTimes.ofDates(Scala.optional(options.dateFormatInRead()), locale));
    } else if (type.equals(DataTypes.TimestampType)) {
      return time(
          ReaderTimes.ofInstants(
              Scala.optional(options.timestampFormatInRead()), locale, options.zoneId()));
    } else if (type.equals(DataTypes.TimestampNTZType)) {
      return time(ReaderTimes.ofLocal(Scala.optional(options.timestampNTZFormatInRead()), locale));
    }
    throw new UnsupportedPlanException("the type " + type.simpleString() + " in CSV");
  }

  /** Whether Spark is sure to fail on a text that {@link #set} has declined, such as "n/a". */
  static boolean isMisfit(DataType type, byte[] text, int from, int to) {
    if (!Bytes.isAscii(text, from, to)) {
      // Java reads the digits of any script.
      return false;
    }
    String value = new String(text, from, to - from, US_ASCII);
    if (type instanceof IntegralType) {
      return !INTEGER_PARTS.matchesAllOf(value);
    } else if (type instanceof FractionalType) {
      return DIGITS.matchesNoneOf(value) && !value.contains("NaN") && !value.contains("Infinity");
    }
    return type.equals(DataTypes.BooleanType);
  }

  static boolean is(byte[] word, byte[] text, int from, int to) {
    return word.length == to - from && Arrays.equals(word, 0, word.length, text, from, to);
  }

  /** Spark replaces bytes that are not UTF-8. */
  private static boolean setText(byte[] text, int from, int to, ValueSink column, int row) {
    boolean isValid = Bytes.isAscii(text, from, to) || Utf8.isWellFormed(text, from, to - from);
    if (isValid) {
      column.setBytes(row, text, from, to - from);
    }
    return isValid;
  }

  private static boolean setBits(long bits, ValueSink column, int row) {
    if (bits != DECLINED) {
      column.setBits(row, bits);
    }
    return bits != DECLINED;
  }

  private static CsvValue integer(long greatest) {
    return (text, from, to, column, row) -> {
      long value = NumberParser.parseLong(text, from, to);
      return value >= ~greatest && value <= greatest && setBits(value, column, row);
    };
  }

  private static CsvValue decimal(DecimalType type) {
    DecimalParser parser = new DecimalParser(type.precision(), type.scale());
    boolean isWide = type.precision() > Digits.MAX_LONG_DIGITS;
    return (text, from, to, column, row) -> {
      if (!parser.parse(text, from, to)) {
        return false;
      } else if (isWide) {
        column.setWide(row, parser.lower(), parser.upper());
      } else {
        column.setBits(row, parser.lower());
      }
      return true;
    };
  }

  private static CsvValue floating(boolean isFloat, CSVOptions options) {
    byte[] nan = options.nanValue().getBytes(UTF_8);
    byte[] lowest = options.negativeInf().getBytes(UTF_8);
    byte[] highest = options.positiveInf().getBytes(UTF_8);
    return (text, from, to, column, row) -> {
      double value;
      if (is(nan, text, from, to)) {
        value = Double.NaN;
      } else if (is(lowest, text, from, to)) {
        value = Double.NEGATIVE_INFINITY;
      } else if (is(highest, text, from, to)) {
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
    };
  }

  private static CsvValue time(ReaderTimes parser) {
    return (text, from, to, column, row) -> setBits(parser.parse(text, from, to), column, row);
  }
}
