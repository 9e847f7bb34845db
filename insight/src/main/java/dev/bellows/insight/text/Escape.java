package dev.bellows.insight.text;

import java.util.regex.Pattern;

/** Keeps text from a log as text. */
public final class Escape {
  /** Control characters, line breaks, and the marks that reorder text. */
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202a-\\u202e\\u2066-\\u2069]");

  /** A spreadsheet runs text that starts like this, unless an apostrophe comes first. */
  private static final Pattern FORMULA_START = Pattern.compile("^(?= *[-=+@])");

  private Escape() {}

  public static String terminal(String text) {
    return UNPRINTABLE.matcher(text).replaceAll(" ");
  }

  public static String html(String text) {
    return terminal(text)
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;")
        .replace("'", "&#39;");
  }

  public static String csv(String text) {
    return '"'
        + FORMULA_START.matcher(terminal(text)).replaceFirst("'").replace("\"", "\"\"")
        + '"';
  }
}
