package dev.bellows.values;

import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Prints by one of Spark's datetime patterns, as {@code TimestampFormatter.format} does in the US
 * locale. It is immutable.
 */
public final class PatternPrinter {
  /** No field is longer than "September", or nine digits of a second. */
  private static final int MAX_FIELD_BYTES = 9;

  private final PatternPart[] parts;
  private final byte[][] literals;
  private final ZoneOffsets zone;
  private final boolean isLegacy;
  private final @Nullable FixedLayout layout;

  private PatternPrinter(List<PatternPart> parts, ZoneOffsets zone, boolean isLegacy) {
    this.parts = parts.stream().filter(part -> !part.isBracket()).toArray(PatternPart[]::new);
    this.zone = zone;
    this.isLegacy = isLegacy;
    literals = Stream.of(this.parts).map(PatternPart::bytes).toArray(byte[][]::new);
    boolean isPadded = parts.stream().noneMatch(part -> part.isNumber() && part.count() == 1);
    layout = isPadded ? FixedLayout.of(parts).orElse(null) : null;
  }

  /**
   * For instants. Empty if the pattern is not of the subset.
   *
   * @param isLegacy whether the parser policy is LEGACY
   */
  public static Optional<PatternPrinter> of(String pattern, ZoneOffsets zone, boolean isLegacy) {
    return PatternPart.split(pattern, isLegacy)
        .filter(parts -> !isLegacy || LegacyTimes.knows(zone))
        .map(parts -> new PatternPrinter(parts, zone, isLegacy))
        // Spark's legacy formatter for files sometimes drops a fraction.
        .filter(printer -> !isLegacy || printer.lacks("S"));
  }

  /** For timestamps without a zone. */
  public static Optional<PatternPrinter> ofLocal(String pattern, boolean isLegacy) {
    return of(pattern, ZoneOffsets.UTC, isLegacy).filter(printer -> printer.lacks("XxZ"));
  }

  /** For dates, which it takes as the microseconds of their midnights. */
  public static Optional<PatternPrinter> ofDates(String pattern, boolean isLegacy) {
    return ofLocal(pattern, isLegacy).filter(printer -> printer.lacks("HhamsS"));
  }

  /** The most that {@link #print} writes. */
  public int maxBytes() {
    return Stream.of(literals).mapToInt(text -> Math.max(text.length, MAX_FIELD_BYTES)).sum();
  }

  /** Writes at a position, and tells where the text ends, or -1 if it declines. */
  public int print(long instant, byte[] out, int start) {
    if (!(isLegacy ? LegacyTimes.covers(instant) : Days.isModerate(instant))) {
      return -1;
    }
    long offset = zone.offsetAt(instant);
    long days = Days.ofMicros(instant + offset);
    if (!Days.hasFourDigitYear(days)) {
      return -1;
    }
    LocalDate date = LocalDate.ofEpochDay(days);
    long time = instant + offset - days * Days.DAY;
    return layout == null
        ? printParts(date, time, offset, out, start)
        : layout.print(date, time, out, start);
  }

  private int printParts(LocalDate date, long time, long offset, byte[] out, int start) {
    int seconds = (int) (time / Days.SECOND);
    int at = start;
    for (int i = 0; i < parts.length && at >= 0; i++) {
      int count = parts[i].count();
      at =
          switch (parts[i].letter()) {
            case 'y' -> Digits.write(date.getYear(), count, out, at);
            case 'Q' -> number((date.getMonthValue() + 2) / 3, count, out, at);
            case 'M' -> month(date.getMonthValue(), count, out, at);
            case 'd' -> number(date.getDayOfMonth(), count, out, at);
            case 'D' -> number(date.getDayOfYear(), count, out, at);
            case 'E' -> weekday(date.getDayOfWeek().getValue() - 1, count, out, at);
            case 'H' -> number(seconds / 3600, count, out, at);
            case 'h' -> number((seconds / 3600 + 11) % 12 + 1, count, out, at);
            case 'a' -> copy(PatternPart.HALVES[seconds / (12 * 3600)], out, at);
            case 'm' -> number(seconds / 60 % 60, count, out, at);
            case 's' -> number(seconds % 60, count, out, at);
            case 'S' -> Digits.writeFraction(time, count, out, at);
            case 'X', 'x', 'Z' -> offset(offset, parts[i], out, at);
            default -> copy(literals[i], out, at);
          };
    }
    return at;
  }

  private boolean lacks(String letters) {
    return Stream.of(parts).allMatch(part -> letters.indexOf(part.letter()) < 0);
  }

  private static int number(int value, int width, byte[] out, int at) {
    return Digits.write(value, Math.max(width, value < 10 ? 1 : value < 100 ? 2 : 3), out, at);
  }

  private static int month(int month, int count, byte[] out, int at) {
    return count <= 2
        ? number(month, count, out, at)
        : copy((count == 3 ? PatternPart.SHORT_MONTHS : PatternPart.MONTHS)[month - 1], out, at);
  }

  private static int weekday(int day, int count, byte[] out, int at) {
    return copy((count <= 3 ? PatternPart.SHORT_WEEKDAYS : PatternPart.WEEKDAYS)[day], out, at);
  }

  private static int offset(long offset, PatternPart part, byte[] out, int at) {
    if (offset % Days.MINUTE != 0) {
      return -1;
    }
    if (offset == 0 && part.letter() == 'X') {
      out[at] = 'Z';
      return at + 1;
    }
    long minutes = Math.abs(offset) / Days.MINUTE;
    out[at] = (byte) (offset < 0 ? '-' : '+');
    int end = Digits.write(minutes / 60, 2, out, at + 1);
    if (part.hasColon()) {
      out[end++] = ':';
    }
    return part.text().equals("X") && minutes % 60 == 0
        ? end
        : Digits.write(minutes % 60, 2, out, end);
  }

  private static int copy(byte[] text, byte[] out, int at) {
    for (int i = 0; i < text.length; i++) {
      out[at + i] = text[i];
    }
    return at + text.length;
  }
}
