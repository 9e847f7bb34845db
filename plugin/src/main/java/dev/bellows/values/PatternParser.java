package dev.bellows.values;

import static dev.bellows.values.Digits.DECLINED;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Parses text by one of Spark's datetime patterns, as {@code TimestampFormatter.parse} does in the
 * US locale. It is immutable.
 */
public final class PatternParser {
  private final PatternPart[] parts;
  private final byte[][] literals;
  private final ZoneOffsets zone;
  private final boolean isLegacy;
  private final @Nullable FixedLayout layout;
  private final AsciiSet required;
  private final AsciiSet possible;

  private PatternParser(List<PatternPart> parts, ZoneOffsets zone, boolean isLegacy) {
    this.parts = parts.toArray(PatternPart[]::new);
    this.zone = zone;
    this.isLegacy = isLegacy;
    literals = parts.stream().map(PatternPart::bytes).toArray(byte[][]::new);
    layout = FixedLayout.of(parts).orElse(null);
    required =
        AsciiSet.of(
            parts.stream()
                .takeWhile(part -> !part.isBracket())
                .filter(part -> part.letter() == PatternPart.LITERAL)
                .map(part -> part.text().replaceAll("[a-zA-Z]", ""))
                .collect(Collectors.joining()));
    possible =
        AsciiSet.of(parts.stream().map(PatternPart::characters).collect(Collectors.joining()));
  }

  /**
   * For instants. Empty if the pattern is not of the subset.
   *
   * @param isLegacy whether the parser policy is LEGACY
   */
  public static Optional<PatternParser> of(String pattern, ZoneOffsets zone, boolean isLegacy) {
    return PatternPart.split(pattern, isLegacy)
        .filter(parts -> isUnambiguous(parts) && (!isLegacy || LegacyTimes.knows(zone)))
        .map(parts -> new PatternParser(parts, zone, isLegacy));
  }

  /**
   * For dates, by {@link Days#ofMicros}, and for timestamps without a zone. It takes no offsets.
   */
  public static Optional<PatternParser> ofLocal(String pattern, boolean isLegacy) {
    return of(pattern, ZoneOffsets.UTC, isLegacy)
        .filter(parser -> Stream.of(parser.parts).noneMatch(PatternPart::isOffset));
  }

  /**
   * Whether java.time surely refuses the text: it lacks one of the pattern's punctuation marks, or
   * has a character that no part takes.
   */
  public boolean rulesOut(byte[] text, int from, int to) {
    return (from == to && !parts[0].isBracket())
        || !required.allOccurIn(text, from, to)
        || possible.lacksAnyOf(text, from, to);
  }

  /** The microseconds, or {@link Digits#DECLINED}. */
  public long parse(byte[] text, int from, int to) {
    long local = layout == null ? DECLINED : layout.parse(text, from, to);
    long instant = local == DECLINED ? parseParts(text, from, to) : zone.toInstant(local);
    return !isLegacy || (LegacyTimes.covers(instant) && LegacyTimes.isSteadyAround(instant, zone))
        ? instant
        : DECLINED;
  }

  private long parseParts(byte[] text, int from, int to) {
    int year = 1970;
    int month = 1;
    int day = 1;
    int hour = 0;
    int minute = 0;
    int second = 0;
    int micros = 0;
    long offset = DECLINED;
    int at = from;
    for (int i = 0; i < parts.length; i++) {
      PatternPart part = parts[i];
      int end = endOf(i, text, at, to);
      if (end < 0) {
        return DECLINED;
      }
      switch (part.letter()) {
        case 'y' -> year = Digits.read(text, at, end - at, to) + (part.count() == 2 ? 2000 : 0);
        case 'M' ->
            month =
                part.count() <= 2
                    ? Digits.read(text, at, end - at, to)
                    : 1 + find(PatternPart.SHORT_MONTHS, text, at, to);
        case 'd' -> day = Digits.read(text, at, end - at, to);
        case 'H' -> hour = Digits.read(text, at, end - at, to);
        case 'h' -> {
          int clock = Digits.read(text, at, end - at, to);
          if (clock < 1 || clock > 12) {
            return DECLINED;
          }
          hour += clock % 12;
        }
        case 'a' -> hour += 12 * find(PatternPart.HALVES, text, at, to);
        case 'm' -> minute = Digits.read(text, at, end - at, to);
        case 's' -> second = Digits.read(text, at, end - at, to);
        case 'S' -> micros = Digits.readMicros(text, at, end);
        case 'X', 'x', 'Z' -> {
          offset = IsoTimes.parseOffset(text, at, end);
          if (offset == DECLINED || (isLegacy && Math.abs(offset) > 12 * Days.HOUR)) {
            return DECLINED;
          }
        }
        case '[' -> i = isAbsent(i + 1, text, at, to) ? endOfSection(i) : i;
        default -> {}
      }
      at = end;
    }
    long local = Days.at(Days.of(year, month, day), hour, minute, second);
    if (at < to || local == DECLINED) {
      return DECLINED;
    }
    return offset == DECLINED ? zone.toInstant(local + micros) : local + micros - offset;
  }

  /** Where the text of a part ends, or -1 if it is not there. */
  private int endOf(int index, byte[] text, int at, int to) {
    PatternPart part = parts[index];
    int count = part.count();
    return switch (part.letter()) {
      case PatternPart.LITERAL -> endOfLiteral(literals[index], text, at, to);
      case '[', ']' -> at;
      case 'a' -> endOfName(PatternPart.HALVES, text, at, to);
      case 'X', 'x', 'Z' -> endOfOffset(part, text, at, to);
      // The legacy parsers read a fraction as a count of milliseconds.
      case 'S' -> endOfDigits(isLegacy ? count : 1, count, text, at, to);
      default ->
          part.letter() == 'M' && count > 2
              ? endOfName(count == 3 ? PatternPart.SHORT_MONTHS : PatternPart.MONTHS, text, at, to)
              : endOfDigits(count, Math.max(count, 2), text, at, to);
    };
  }

  private static int endOfDigits(int least, int most, byte[] text, int at, int to) {
    int end = Digits.skip(text, at, Math.min(to, at + most));
    return end - at < least ? -1 : end;
  }

  private static int endOfLiteral(byte[] literal, byte[] text, int at, int to) {
    for (int i = 0; i < literal.length; i++) {
      if (at + i == to || text[at + i] != literal[i]) {
        return -1;
      }
    }
    return at + literal.length;
  }

  private static int endOfName(byte[][] names, byte[] text, int at, int to) {
    int found = find(names, text, at, to);
    return found < 0 ? -1 : at + names[found].length;
  }

  private static int endOfOffset(PatternPart part, byte[] text, int at, int to) {
    if (part.letter() == 'X' && at < to && text[at] == 'Z') {
      return at + 1;
    }
    int end = at + (part.hasColon() ? 6 : part.text().equals("X") && to - at == 3 ? 3 : 5);
    return end <= to ? end : -1;
  }

  private static int find(byte[][] names, byte[] text, int at, int to) {
    for (int i = 0; i < names.length; i++) {
      if (Digits.hasWord(text, at, to, names[i])) {
        return i;
      }
    }
    return -1;
  }

  /** Whether an optional section surely fails at its first part. Any other must match whole. */
  private boolean isAbsent(int first, byte[] text, int at, int to) {
    return at == to || (parts[first].text().equals(".") && text[at] != '.');
  }

  private int endOfSection(int start) {
    int end = start;
    while (parts[end].letter() != ']') {
      end++;
    }
    return end;
  }

  /**
   * Each field comes once, optional sections come last, and java.time would cut a run of digits
   * just as this class does.
   */
  private static boolean isUnambiguous(List<PatternPart> parts) {
    Set<Character> fields = new HashSet<>();
    PatternPart previous = new PatternPart(PatternPart.LITERAL, 0, "");
    boolean afterBracket = false;
    boolean isOptional = false;
    for (PatternPart part : parts) {
      if (part.isBracket()) {
        afterBracket = true;
        isOptional = part.letter() == '[';
        continue;
      }
      boolean isLiteral = part.letter() == PatternPart.LITERAL;
      boolean adjoins = part.isNumber() && (previous.isNumber() || previous.isOffset());
      if ((isLiteral && part.text().chars().anyMatch(Character::isDigit))
          || (!isLiteral && !fields.add(part.isOffset() ? 'X' : part.letter()))
          || "EDQ".indexOf(part.letter()) >= 0
          || (adjoins && !(isFixedWidth(previous) && isFixedWidth(part)))
          || (afterBracket && (!isOptional || part.isNumber()))
          || (isOptional && "ha".indexOf(part.letter()) >= 0)) {
        return false;
      }
      previous = part;
      afterBracket = false;
    }
    return fields.contains('h') == fields.contains('a')
        && !(fields.contains('h') && fields.contains('H'));
  }

  private static boolean isFixedWidth(PatternPart part) {
    return part.isNumber() && part.count() > 1 && part.letter() != 'S';
  }
}
