package dev.bellows.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A run of one letter in a datetime pattern, a bracket of an optional section, or literal text.
 *
 * @param letter {@link #LITERAL} for literal text
 */
record PatternPart(char letter, int count, String text) {
  static final char LITERAL = '\'';

  static final byte[][] MONTHS =
      names(
          "January February March April May June July August September October November December");
  static final byte[][] SHORT_MONTHS = names("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec");
  static final byte[][] WEEKDAYS =
      names("Monday Tuesday Wednesday Thursday Friday Saturday Sunday");
  static final byte[][] SHORT_WEEKDAYS = names("Mon Tue Wed Thu Fri Sat Sun");
  static final byte[][] HALVES = names("AM PM");

  /** These mean the same to SimpleDateFormat, FastDateFormat and java.time. */
  private static final Set<String> COMMON =
      Set.of("yyyy M MM MMM MMMM d dd H HH h hh a m mm s ss SSS E EE EEE EEEE XXX Z".split(" "));

  private static final Set<String> MODERN =
      Set.of("yy D DDD Q QQ X XX xx xxx ZZ ZZZ [ ]".split(" "));

  private static final int MAX_FRACTION_DIGITS = 9;

  /** Empty unless all of the pattern is of the known subset. */
  static Optional<List<PatternPart>> split(String pattern, boolean isLegacy) {
    List<PatternPart> parts = new ArrayList<>();
    int open = 0;
    for (int at = 0, end; at < pattern.length(); at = end) {
      char first = pattern.charAt(at);
      end = pattern.offsetByCodePoints(at, 1);
      if (first == LITERAL) {
        end = pattern.indexOf(LITERAL, end) + 1;
        if (end == 0) {
          return Optional.empty();
        }
        parts.add(new PatternPart(LITERAL, 0, pattern.substring(at + 1, end - 1)));
      } else if (isLetter(first) || "[]{}#".indexOf(first) >= 0) {
        while (isLetter(first) && end < pattern.length() && pattern.charAt(end) == first) {
          end++;
        }
        parts.add(new PatternPart(first, end - at, pattern.substring(at, end)));
        open += first == '[' ? 1 : first == ']' ? -1 : 0;
      } else {
        parts.add(new PatternPart(LITERAL, 0, pattern.substring(at, end)));
      }
      if (open < 0 || open > 1 || !parts.get(parts.size() - 1).isKnown(isLegacy)) {
        return Optional.empty();
      }
    }
    return parts.isEmpty() || open > 0 || pattern.contains("''")
        ? Optional.empty()
        : Optional.of(parts);
  }

  boolean isNumber() {
    return "ydDHhmsSQ".indexOf(letter) >= 0 || (letter == 'M' && count <= 2);
  }

  boolean isOffset() {
    return letter == 'X' || letter == 'x' || letter == 'Z';
  }

  boolean isBracket() {
    return letter == '[' || letter == ']';
  }

  /** Whether an offset has a colon before its minutes. */
  boolean hasColon() {
    return letter != 'Z' && count == 3;
  }

  /** At least those of ASCII that java.time may take for it. It folds the case of letters. */
  String characters() {
    String letters = "abcdefghijklmnopqrstuvwxyz";
    if (letter == LITERAL) {
      return text.chars().anyMatch(Character::isLetter) ? text + letters : text;
    }
    return isBracket() ? "" : "+-0123456789" + (isNumber() ? "" : ":" + letters);
  }

  byte[] bytes() {
    return text.getBytes(UTF_8);
  }

  private boolean isKnown(boolean isLegacy) {
    if (letter == LITERAL) {
      // To the legacy parsers a letter may continue a number or a name.
      return text.equals(new String(bytes(), UTF_8))
          && (!isLegacy || text.chars().allMatch(c -> c == 'T' || c == 'Z' || !isLetter(c)));
    }
    return COMMON.contains(text)
        || (!isLegacy
            && (MODERN.contains(text) || (letter == 'S' && count <= MAX_FRACTION_DIGITS)));
  }

  private static boolean isLetter(int character) {
    return (character | ' ') >= 'a' && (character | ' ') <= 'z';
  }

  private static byte[][] names(String list) {
    return Stream.of(list.split(" ")).map(name -> name.getBytes(UTF_8)).toArray(byte[][]::new);
  }
}
