package dev.bellows.insight.model;

import java.util.regex.Pattern;

/** Hides what looks like a secret in settings and in other text from a log. */
public final class Secrets {
  private static final String HIDDEN = "(hidden)";
  private static final int EXCERPT_CHARS = 300;
  private static final int VALUE_CHARS = 2000;

  private static final String WORDS =
      "secret|passw(?:or)?d|passphrase|pwd|token|credential|authorization|signature"
          + "|(?:access|account|api|private|encryption|shared|license)[._-]?key";
  private static final Pattern KEY =
      Pattern.compile("(?i)" + WORDS + "|[._](?:key|pass|sas|pat)(?:$|[._])|jaas|user\\.?info");
  private static final Pattern ASSIGNMENT =
      Pattern.compile(
          "(?i)((?:"
              + WORDS
              + "|\\bsig)[\\w.-]{0,80}+(?:[\"']?\\s{0,3}[=:]\\s{0,3}|[\"']?\\s(?=[\"'])))"
              + "(?:\"[^\"]*+\"?|'[^']*+'?|(?:Bearer |Basic )?[^\\s&;]++)");
  private static final Pattern USER_IN_URL =
      Pattern.compile("(://[^\\s/:@]{0,200}+:)[^\\s@]{1,200}+@");

  private Secrets() {}

  public static String hide(String text) {
    String assigned = ASSIGNMENT.matcher(text).replaceAll("$1" + HIDDEN);
    return USER_IN_URL.matcher(assigned).replaceAll("$1" + HIDDEN + "@");
  }

  static String setting(String key, String value) {
    return KEY.matcher(key).find() ? HIDDEN : cut(value, VALUE_CHARS);
  }

  /** The start of a text, on one line. */
  static String excerpt(String text) {
    return cut(text.strip(), EXCERPT_CHARS).replace('\n', ' ');
  }

  /** Looks past the cut, so that a secret which straddles it is still known for one. */
  private static String cut(String text, int chars) {
    String start = text.substring(0, Math.min(text.length(), 2 * chars));
    // Most texts have no place for a secret, and the patterns are slow.
    boolean mayHide = start.chars().anyMatch(c -> c == '=' || c == ':' || c == '\'' || c == '"');
    String hidden = mayHide ? hide(start) : start;
    boolean isWhole = hidden.length() <= chars && start.length() == text.length();
    return isWhole ? hidden : hidden.substring(0, Math.min(chars, hidden.length())) + "...";
  }
}
