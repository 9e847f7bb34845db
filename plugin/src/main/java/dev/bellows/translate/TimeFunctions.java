package dev.bellows.translate;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.kernel.time.PatternKernels;
import dev.bellows.kernel.time.TimeKernels;
import dev.bellows.kernel.time.Truncation;
import dev.bellows.kernel.time.Unit;
import dev.bellows.kernel.time.Zones;
import dev.bellows.values.Days;
import org.apache.spark.sql.catalyst.expressions.ConvertTimezone;
import org.apache.spark.sql.catalyst.expressions.DateFormatClass;
import org.apache.spark.sql.catalyst.expressions.FromUTCTimestamp;
import org.apache.spark.sql.catalyst.expressions.FromUnixTime;
import org.apache.spark.sql.catalyst.expressions.GetTimestamp;
import org.apache.spark.sql.catalyst.expressions.Hour;
import org.apache.spark.sql.catalyst.expressions.MakeTimestamp;
import org.apache.spark.sql.catalyst.expressions.MicrosToTimestamp;
import org.apache.spark.sql.catalyst.expressions.MillisToTimestamp;
import org.apache.spark.sql.catalyst.expressions.Minute;
import org.apache.spark.sql.catalyst.expressions.PreciseTimestampConversion;
import org.apache.spark.sql.catalyst.expressions.Second;
import org.apache.spark.sql.catalyst.expressions.SecondWithFraction;
import org.apache.spark.sql.catalyst.expressions.SecondsToTimestamp;
import org.apache.spark.sql.catalyst.expressions.ToUTCTimestamp;
import org.apache.spark.sql.catalyst.expressions.ToUnixTimestamp;
import org.apache.spark.sql.catalyst.expressions.TruncTimestamp;
import org.apache.spark.sql.catalyst.expressions.UnaryExpression;
import org.apache.spark.sql.catalyst.expressions.UnixMicros;
import org.apache.spark.sql.catalyst.expressions.UnixMillis;
import org.apache.spark.sql.catalyst.expressions.UnixSeconds;
import org.apache.spark.sql.catalyst.expressions.UnixTimestamp;
import org.apache.spark.sql.types.IntegralType;

/**
 * Functions of timestamps. Where a zone's offset never changes, the simple ones are the engine's
 * arithmetic.
 */
final class TimeFunctions {
  private static final String PATTERNS =
      "{'yyyy-MM-dd';'dd/MM/yyyy';'yyyyMMdd';'yyyy-MM-dd HH:mm:ss';'yyyy-M-d[ H:m:s.SSSSSS]'}";

  private TimeFunctions() {}

  static void addTo(FunctionEntries table) {
    addText(table);
    addZones(table);
    addCounts(table);
    part(table, Hour.class, Unit.HOUR, Unit.DAY)
        .signature("int: {hour;minute;second}({$timestamp;$ntz})")
        .example("hour(ts)");
    part(table, Minute.class, Unit.MINUTE, Unit.HOUR);
    part(table, Second.class, Unit.SECOND, Unit.MINUTE);
    table
        .add(SecondWithFraction.class)
        .kernel(call -> TimeKernels.part(call, Unit.MICROSECOND, Unit.MINUTE))
        .cannotFail()
        .signature("decimal: extract(SECOND FROM {$timestamp;$ntz})");
    table
        .add(TruncTimestamp.class)
        .engine(TimeFunctions::truncate)
        .kernel(Truncation::ofTimestamp)
        .signature(
            "timestamp: date_trunc({'year';'month';'week';'day';'hour';'second'}, $timestamp)")
        .example("date_trunc('hour', ts)", "date_trunc('month', ts)");
    table
        .add(MakeTimestamp.class)
        .named("make_timestamp_ltz", "make_timestamp_ntz")
        .kernel(TimeKernels::make)
        .example("make_timestamp(2024, 3, 10, n, 30, 0)");
    table
        .add(PreciseTimestampConversion.class)
        .named("window")
        .engine(TimeWindows::convert)
        .cannotFail();
  }

  private static void addText(FunctionEntries table) {
    table
        .add(GetTimestamp.class)
        .named(
            "to_timestamp", "to_timestamp_ltz", "to_timestamp_ntz", "try_to_timestamp", "to_date")
        .kernel(PatternKernels::parse)
        .signature(
            "timestamp: {to_timestamp;try_to_timestamp}($datetime, " + PATTERNS + ")",
            "ntz: to_timestamp_ntz($datetime, " + PATTERNS + ")",
            "date: to_date({$datetime;$datetime;$timestamp}, " + PATTERNS + ")")
        .example("to_timestamp(datetime, 'yyyy-MM-dd HH:mm:ss')");
    table
        .add(UnixTimestamp.class)
        .kernel(PatternKernels::parse)
        .signature("long: {unix_timestamp;to_unix_timestamp}({$datetime;$date;$timestamp;$ntz})")
        .example("unix_timestamp(datetime)", "unix_timestamp(ts)");
    table.add(ToUnixTimestamp.class).kernel(PatternKernels::parse);
    table
        .add(DateFormatClass.class)
        .kernel(call -> PatternKernels.print(call, Unit.MICROSECOND))
        .signature(
            "string: date_format({$date;$timestamp;$ntz}, {'yyyy-MM';'h:mm a XXX';'EEEE D SSS'})")
        .example("date_format(ts, 'yyyy-MM-dd HH:mm')");
    table
        .add(FromUnixTime.class)
        .kernel(call -> PatternKernels.print(call, Unit.SECOND))
        .signature("string: from_unixtime({$int;$long}{;, 'dd MMM yy'})")
        .example("from_unixtime(i)");
  }

  private static void addZones(FunctionEntries table) {
    String zones = "{'Europe/Berlin';'America/Sao_Paulo';'Asia/Kathmandu';'-08:00';$string}";
    table
        .add(FromUTCTimestamp.class)
        .kernel(TimeKernels::fromUtc)
        .signature("timestamp: {from_utc_timestamp;to_utc_timestamp}($timestamp, " + zones + ")")
        .example("from_utc_timestamp(ts, 'Europe/Berlin')");
    table
        .add(ToUTCTimestamp.class)
        .kernel(TimeKernels::toUtc)
        .example("to_utc_timestamp(ts, 'Europe/Berlin')");
    table
        .add(ConvertTimezone.class)
        .kernel(TimeKernels::convert)
        .signature("ntz: convert_timezone(" + zones + ", " + zones + ", $ntz)")
        .example("convert_timezone('Europe/Berlin', 'Asia/Tokyo', ntz)");
  }

  private static void addCounts(FunctionEntries table) {
    table
        .add(SecondsToTimestamp.class)
        .engine((call, scope) -> fromCount(call, Unit.SECOND, scope))
        .kernel(TimeKernels::fromSeconds)
        .signature("timestamp: timestamp_seconds({$int;$long;$double})")
        .example("timestamp_seconds(i)");
    table
        .add(MillisToTimestamp.class)
        .engine((call, scope) -> fromCount(call, Unit.MILLISECOND, scope))
        .signature("timestamp: {timestamp_millis;timestamp_micros}({$int;$long})");
    table
        .add(MicrosToTimestamp.class)
        .engine((call, scope) -> fromCount(call, Unit.MICROSECOND, scope))
        .cannotFail();
    toCount(table, UnixSeconds.class, Unit.SECOND)
        .signature("long: {unix_seconds;unix_millis;unix_micros}($timestamp)")
        .example("unix_seconds(ts)");
    toCount(table, UnixMillis.class, Unit.MILLISECOND);
    toCount(table, UnixMicros.class, Unit.MICROSECOND);
  }

  private static FunctionEntry<?> part(
      FunctionEntries table, Class<? extends UnaryExpression> kind, Unit unit, Unit cycle) {
    return table
        .add(kind)
        .engine(
            (call, scope) -> {
              long offset = Epoch.offset(Zones.of(call, call.child()));
              Scalar micros = Epoch.micros(scope.translate(call.child()));
              return Epoch.part(micros, offset, unit.micros(), cycle.micros());
            })
        .kernel(call -> TimeKernels.part(call, unit, cycle))
        .cannotFail();
  }

  private static FunctionEntry<?> toCount(
      FunctionEntries table, Class<? extends UnaryExpression> kind, Unit unit) {
    return table
        .add(kind)
        .engine(
            (call, scope) ->
                Epoch.units(Epoch.micros(scope.translate(call.child())), 0, unit.micros()))
        .cannotFail();
  }

  private static Scalar fromCount(UnaryExpression call, Unit unit, Expressions scope) {
    if (!(call.child().dataType() instanceof IntegralType)) {
      throw Types.unsupported(call.child().dataType());
    }
    return Epoch.timestamp(Epoch.times(scope.translate(call.child()), unit.micros()));
  }

  private static Scalar truncate(TruncTimestamp call, Expressions scope) {
    Unit unit = Truncation.unitOf(call.format());
    if (unit.months() > 0) {
      throw new UnsupportedPlanException("truncating to months");
    }
    // A week starts on Monday, and 1970 began three days after one.
    long offset =
        Epoch.offset(Zones.of(call, call.timestamp())) + (unit == Unit.WEEK ? 3 * Days.DAY : 0);
    Scalar micros = Epoch.micros(scope.translate(call.timestamp()));
    return Epoch.timestamp(Epoch.start(micros, offset, unit.micros()));
  }
}
