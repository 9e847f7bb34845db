package dev.bellows.insight.model;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Hides quoted text and comments. Any of it may be a key, a password or someone's data. */
final class Literals {
  /** Not an apostrophe, nor a hint, nor a part of a name or a path. */
  private static final Pattern START =
      Pattern.compile(
          "(?!(?<=\\p{L})'(?:s|t|d|m|re|ll|ve)(?:[\\s.,]|$))['\"]|(?<![\\w$.])\\$\\$(?!anon)|--(?=\\s)|/\\*(?=\\s)"
              + "|(?<![^\\s(),;])(?:--|/\\*(?!\\+))");

  /** Spark's errors quote the names of types. */
  private static final Pattern TYPE =
      Pattern.compile(
          "\"(?:BOOLEAN|(?:TINY|SMALL|BIG)?INT|FLOAT|DOUBLE|DECIMAL\\(\\d+,\\d+\\)|STRING|BINARY|DATE|TIMESTAMP(?:_NTZ)?)\"");

  private static final String MAY_FOLLOW = " \t\r\n,;:.)]}|=<>";

  private Literals() {}

  static String hide(String text) {
    StringBuilder shown = new StringBuilder();
    Matcher start = START.matcher(text);
    int at = 0;
    while (start.find(at)) {
      shown.append(text, at, start.end());
      Matcher type = TYPE.matcher(text).region(start.start(), text.length());
      if (type.lookingAt()) {
        at = type.end();
        shown.append(text, start.end(), at);
        continue;
      }
      String opening = start.group();
      String closing = opening.equals("--") ? "\n" : opening.equals("/*") ? "*/" : opening;
      int end = text.indexOf(closing, start.end());
      shown.append(end == start.end() ? "" : Secrets.HIDDEN);
      at = end + closing.length();
      if (end < 0 || (closing.length() == 1 && !closing.equals("\n") && isDoubtful(text, end))) {
        return shown.toString();
      }
      shown.append(closing);
    }
    return shown.append(text, at, text.length()).toString();
  }

  /**
   * Dialects and messages escape quotes in different ways, or not at all. A wrong guess would show
   * the literals and hide the rest, so all is hidden from a quote that may not be a closing one.
   */
  private static boolean isDoubtful(String text, int quote) {
    return text.charAt(quote - 1) == '\\'
        || (quote + 1 < text.length() && MAY_FOLLOW.indexOf(text.charAt(quote + 1)) < 0);
  }
}
