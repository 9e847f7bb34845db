package dev.bellows.kernel.time;

import static dev.bellows.values.Digits.DECLINED;

import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.kernel.Formulas;
import dev.bellows.kernel.Kernel;
import dev.bellows.kernel.ValueRange;
import dev.bellows.kernel.number.Numbers;
import dev.bellows.values.Days;
import dev.bellows.values.Rounding;
import dev.bellows.values.ZoneOffsets;
import org.apache.spark.sql.catalyst.expressions.ConvertTimezone;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.MakeTimestamp;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegralType;

/** The parts of timestamps, and their conversions between zones, dates and seconds. */
public final class TimeKernels {
  private static final int FIELDS = 6;

  private TimeKernels() {}

  /** The whole units since the start of a cycle, such as the minutes of an hour. */
  public static Kernel part(Expression call, Unit unit, Unit cycle) {
    ZoneOffsets zone = Zones.of(call, call.children().head());
    return Formulas.unary(
        call,
        instant ->
            Days.isModerate(instant)
                ? Math.floorMod(zone.toLocal(instant), cycle.micros()) / unit.micros()
                : DECLINED);
  }

  public static Kernel fromUtc(Expression call) {
    Zones zones = new Zones(call.children().last());
    ValueRange output = ValueRange.of(call.dataType());
    return (arguments, row, result) -> {
      ZoneOffsets zone = zones.at(arguments[1], row);
      return zone != null && output.set(result, row, toLocal(arguments[0].bits(row), zone));
    };
  }

  public static Kernel toUtc(Expression call) {
    Zones zones = new Zones(call.children().last());
    ValueRange output = ValueRange.of(call.dataType());
    return (arguments, row, result) -> {
      ZoneOffsets zone = zones.at(arguments[1], row);
      return zone != null && output.set(result, row, toInstant(arguments[0].bits(row), zone));
    };
  }

  public static Kernel convert(ConvertTimezone call) {
    Zones sources = new Zones(call.sourceTz());
    Zones targets = new Zones(call.targetTz());
    ValueRange output = ValueRange.of(call.dataType());
    return (arguments, row, result) -> {
      ZoneOffsets source = sources.at(arguments[0], row);
      ZoneOffsets target = targets.at(arguments[1], row);
      return source != null
          && target != null
          && output.set(result, row, toLocal(toInstant(arguments[2].bits(row), source), target));
    };
  }

  public static Kernel make(MakeTimestamp call) {
    if (call.children().size() != FIELDS || Numbers.scale(call.sec().dataType()) != 6) {
      throw new UnsupportedPlanException("make_timestamp with a zone");
    }
    ZoneOffsets zone = Zones.of(call, call);
    ValueRange output = ValueRange.of(call.dataType());
    return (arguments, row, result) -> {
      long days =
          Days.of(field(arguments, 0, row), field(arguments, 1, row), field(arguments, 2, row));
      long minute = Days.at(days, field(arguments, 3, row), field(arguments, 4, row), 0);
      long micros = arguments[5].bits(row);
      return minute != DECLINED
          && micros >= 0
          && micros < Days.MINUTE
          && output.set(result, row, zone.toInstant(minute + micros));
    };
  }

  /** Of an integer or a double. */
  public static Kernel fromSeconds(Expression call) {
    DataType type = call.children().head().dataType();
    if (type instanceof IntegralType) {
      return Formulas.unary(call, seconds -> Rounding.multiply(seconds, Days.SECOND));
    } else if (type instanceof DoubleType) {
      return Formulas.unary(
          call, bits -> Numbers.truncate(Double.longBitsToDouble(bits) * (double) Days.SECOND));
    }
    throw new UnsupportedPlanException("a timestamp from seconds of " + type.simpleString());
  }

  public static long toLocal(long instant, ZoneOffsets zone) {
    return Days.isModerate(instant) ? zone.toLocal(instant) : DECLINED;
  }

  public static long toInstant(long local, ZoneOffsets zone) {
    return Days.isModerate(local) ? zone.toInstant(local) : DECLINED;
  }

  public static long toDays(long instant, ZoneOffsets zone) {
    return Days.isModerate(instant) ? Days.ofMicros(zone.toLocal(instant)) : DECLINED;
  }

  public static long startOfDay(long days, ZoneOffsets zone) {
    return Days.isModerate(Rounding.multiply(days, Days.DAY)) ? zone.startOfDay(days) : DECLINED;
  }

  private static int field(CallbackVector[] arguments, int position, int row) {
    return (int) arguments[position].bits(row);
  }
}
