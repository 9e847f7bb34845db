package dev.bellows.kernel.time;

import static dev.bellows.values.Digits.DECLINED;

import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.kernel.Bytes;
import dev.bellows.kernel.Constants;
import dev.bellows.kernel.Formulas;
import dev.bellows.kernel.Kernel;
import dev.bellows.kernel.Printing;
import dev.bellows.values.Days;
import dev.bellows.values.PatternParser;
import dev.bellows.values.PatternPrinter;
import dev.bellows.values.Rounding;
import dev.bellows.values.ZoneOffsets;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ToTimestamp;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;

/** Parses and prints times by a constant pattern, which is a call's second argument. */
public final class PatternKernels {
  private PatternKernels() {}

  /** {@code to_timestamp}, {@code to_date} and {@code unix_timestamp}. */
  public static Kernel parse(ToTimestamp call) {
    String pattern = patternOf(call);
    boolean isLocal = call.dataType() instanceof TimestampNTZType;
    if (!(call.left().dataType() instanceof StringType)) {
      return withoutParsing(call, isLocal);
    }
    PatternParser parser =
        supported(
            pattern,
            isLocal
                ? PatternParser.ofLocal(pattern, false)
                : PatternParser.of(pattern, Zones.ofSession(call), ParserPolicy.isLegacy()));
    boolean givesNull = !call.failOnError() && ParserPolicy.isCorrected();
    boolean inSeconds = call.downScaleFactor() > 1;
    Bytes input = new Bytes();
    return (arguments, row, result) -> {
      byte[] text = input.load(arguments[0], row);
      long micros = parser.parse(text, 0, input.length());
      if (micros != DECLINED) {
        result.setBits(row, inSeconds ? micros / Days.SECOND : micros);
      } else if (givesNull && parser.rulesOut(text, 0, input.length())) {
        result.setNull(row);
      } else {
        return false;
      }
      return true;
    };
  }

  /** Of a first argument that counts units since 1970. */
  public static Kernel print(Expression call, Unit unit) {
    String pattern = patternOf(call);
    if (call.children().head().dataType() instanceof TimestampNTZType) {
      throw new UnsupportedPlanException("formatting a timestamp without a zone");
    }
    return printing(
        call,
        unit,
        supported(
            pattern, PatternPrinter.of(pattern, Zones.ofSession(call), ParserPolicy.isLegacy())));
  }

  /** Of a date, by a pattern that the function implies. */
  public static Kernel name(Expression call, String pattern) {
    return printing(call, Unit.DAY, PatternPrinter.ofDates(pattern, false).orElseThrow());
  }

  private static Kernel printing(Expression call, Unit unit, PatternPrinter printer) {
    return new Printing(
        call,
        printer.maxBytes(),
        (count, out) -> printer.print(Rounding.multiply(count, unit.micros()), out, 0));
  }

  /** Spark ignores the pattern of what is not text, and rounds seconds toward zero. */
  private static Kernel withoutParsing(ToTimestamp call, boolean isLocal) {
    DataType type = call.left().dataType();
    if (isLocal) {
      throw new UnsupportedPlanException("to_timestamp_ntz of " + type.simpleString());
    }
    long unit = call.downScaleFactor();
    if (!(type instanceof DateType)) {
      return Formulas.unary(call, micros -> micros / unit);
    }
    ZoneOffsets zone = Zones.ofSession(call);
    return Formulas.unary(
        call,
        days -> {
          long instant = TimeKernels.startOfDay(days, zone);
          return instant == DECLINED ? DECLINED : instant / unit;
        });
  }

  private static String patternOf(Expression call) {
    return Constants.text(call.children().apply(1), "a datetime pattern that is not a constant");
  }

  private static <T> T supported(String pattern, Optional<T> compiled) {
    return compiled.orElseThrow(
        () -> new UnsupportedPlanException("the datetime pattern '" + pattern + "'"));
  }
}
