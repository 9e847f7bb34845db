package dev.bellows.kernel.time;

import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.values.Days;
import java.util.stream.Stream;

/** A unit of time, which is either so many microseconds on a clock or so many months. */
public enum Unit {
  MICROSECOND(1, 0),
  MILLISECOND(1000, 0),
  SECOND(Days.SECOND, 0),
  MINUTE(Days.MINUTE, 0),
  HOUR(Days.HOUR, 0),
  DAY(Days.DAY, 0),
  WEEK(7 * Days.DAY, 0),
  MONTH(0, 1),
  QUARTER(0, 3),
  YEAR(0, 12);

  private final long micros;
  private final int months;

  Unit(long micros, int months) {
    this.micros = micros;
    this.months = months;
  }

  /** Throws the reason for any other name. */
  static Unit named(String name, String reason) {
    return Stream.of(values())
        .filter(unit -> unit.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new UnsupportedPlanException(reason));
  }

  public long micros() {
    return micros;
  }

  public int months() {
    return months;
  }

  boolean spansDays() {
    return months > 0 || micros > Days.DAY;
  }
}
