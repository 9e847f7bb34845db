package dev.bellows.values;

import static dev.bellows.values.Digits.DECLINED;

import java.time.LocalDate;

/**
 * Dates and timestamps of the years 1 to 9999, as Spark's casts read and write them. Its JSON and
 * CSV readers do the same if they have no pattern, unless the parser policy is LEGACY. A parser
 * gives {@link Digits#DECLINED} for what it does not take, such as white space before a value.
 */
public final class IsoTimes {
  /** The most that a printer writes. */
  public static final int MAX_BYTES = 26;

  private static final int MAX_OFFSET_MINUTES = 18 * 60;

  private IsoTimes() {}

  /** The days of {@code yyyy-[m]m-[d]d}. Anything may follow a space or a T. */
  public static long parseDate(byte[] text, int from, int to) {
    int end = endOfDate(text, from, to);
    return end == to || (end > 0 && startsTime(text[end])) ? days(text, from, end) : DECLINED;
  }

  /**
   * The instant of a date that {@code [ T][h]h:[m]m[:[s]s[.digits][offset]]} may follow. An offset
   * is {@code Z}, {@code +hh}, {@code +hhmm} or {@code +hh:mm}.
   */
  public static long parseTimestamp(byte[] text, int from, int to, ZoneOffsets zone) {
    return parse(text, from, to, zone, Offset.APPLIED);
  }

  /** For a timestamp without a zone. A cast ignores an offset, and the readers refuse it. */
  public static long parseLocal(byte[] text, int from, int to, boolean ignoresOffset) {
    return parse(text, from, to, ZoneOffsets.UTC, ignoresOffset ? Offset.IGNORED : Offset.REFUSED);
  }

  /** Tells where the text ends, or -1 if it declines. */
  public static int printDate(long days, byte[] out, int at) {
    if (!Days.hasFourDigitYear(days)) {
      return -1;
    }
    LocalDate date = LocalDate.ofEpochDay(days);
    Digits.writePair(date.getYear() / 100, out, at);
    Digits.writePair(date.getYear() % 100, out, at + 2);
    printPart('-', date.getMonthValue(), out, at + 4);
    return printPart('-', date.getDayOfMonth(), out, at + 7);
  }

  /** With as many digits of a second as it needs. Tells where the text ends, or -1. */
  public static int printTimestamp(long instant, ZoneOffsets zone, byte[] out, int at) {
    if (!Days.isModerate(instant)) {
      return -1;
    }
    long local = zone.toLocal(instant);
    long days = Days.ofMicros(local);
    int end = printDate(days, out, at);
    if (end < 0) {
      return -1;
    }
    long time = local - days * Days.DAY;
    int seconds = (int) (time / Days.SECOND);
    end = printPart(' ', seconds / 3600, out, end);
    end = printPart(':', seconds / 60 % 60, out, end);
    end = printPart(':', seconds % 60, out, end);
    if (time % Days.SECOND != 0) {
      out[end] = '.';
      end = Digits.write(time % Days.SECOND, 6, out, end + 1);
      while (out[end - 1] == '0') {
        end--;
      }
    }
    return end;
  }

  private enum Offset {
    APPLIED,
    IGNORED,
    REFUSED
  }

  private static long parse(byte[] text, int from, int to, ZoneOffsets zone, Offset use) {
    int date = endOfDate(text, from, to);
    long days = date < 0 ? DECLINED : days(text, from, date);
    if (days == DECLINED || (date < to && !startsTime(text[date]))) {
      return DECLINED;
    }
    if (date == to) {
      return zone.toInstant(days * Days.DAY);
    }
    int hour = endOfPart(text, date, to, text[date]);
    int minute = endOfPart(text, hour, to, ':');
    int second = minute == to ? to : endOfPart(text, minute, to, ':');
    if (second < 0) {
      return DECLINED;
    }
    int seconds = minute == to ? 0 : part(text, minute, second);
    long local = Days.at(days, part(text, date, hour), part(text, hour, minute), seconds);
    if (local == DECLINED) {
      return DECLINED;
    }
    int end = second;
    if (end < to && text[end] == '.') {
      end = Digits.skip(text, second + 1, to);
      if (end == second + 1 || end > second + 10) {
        return DECLINED;
      }
      local += Digits.readMicros(text, second + 1, end);
    }
    if (end == to) {
      return zone.toInstant(local);
    }
    long offset = use == Offset.REFUSED ? DECLINED : parseOffset(text, end, to);
    if (offset == DECLINED) {
      return DECLINED;
    }
    return use == Offset.APPLIED ? local - offset : local;
  }

  /** The microseconds of {@code Z}, {@code +hh}, {@code +hhmm} or {@code +hh:mm}. */
  static long parseOffset(byte[] text, int from, int to) {
    int length = to - from;
    if (length == 1 && text[from] == 'Z') {
      return 0;
    }
    boolean hasMinutes = length == 5 || (length == 6 && text[from + 3] == ':');
    if ((length != 3 && !hasMinutes) || Digits.afterSign(text, from, to) == from) {
      return DECLINED;
    }
    int hours = Digits.read(text, from + 1, 2, to);
    int minutes = hasMinutes ? Digits.read(text, to - 2, 2, to) : 0;
    if (hours < 0 || minutes < 0 || minutes > 59 || hours * 60 + minutes > MAX_OFFSET_MINUTES) {
      return DECLINED;
    }
    return (text[from] == '-' ? -1 : 1) * (hours * Days.HOUR + minutes * Days.MINUTE);
  }

  private static boolean startsTime(byte separator) {
    return separator == ' ' || separator == 'T';
  }

  private static int endOfDate(byte[] text, int from, int to) {
    return endOfPart(text, endOfPart(text, from + 4, to, '-'), to, '-');
  }

  private static long days(byte[] text, int from, int end) {
    int month = text[from + 6] == '-' ? from + 6 : from + 7;
    return Days.of(
        Digits.read(text, from, 4, end), part(text, from + 4, month), part(text, month, end));
  }

  /** A part is a separator and one or two digits. Gives -1 if none is there, and passes -1 on. */
  private static int endOfPart(byte[] text, int at, int to, int separator) {
    if (at < 0 || at + 1 >= to || text[at] != separator || !Digits.isDigit(text[at + 1])) {
      return -1;
    }
    return at + 2 < to && Digits.isDigit(text[at + 2]) ? at + 3 : at + 2;
  }

  private static int part(byte[] text, int at, int end) {
    int last = text[end - 1] - '0';
    return end - at == 2 ? last : 10 * (text[at + 1] - '0') + last;
  }

  private static int printPart(char separator, int value, byte[] out, int at) {
    out[at] = (byte) separator;
    return Digits.writePair(value, out, at + 1);
  }
}
