package dev.bellows.insight.model;

import java.util.List;
import java.util.Locale;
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
      Pattern.compile(
          "(?i)" + WORDS + "|[._](?:key|pass|auth|sas|pat)(?:$|[._])|jaas|user\\.?info");
  private static final Pattern ASSIGNMENT =
      Pattern.compile(
          "(?i)((?:"
              + WORDS
              + "|\\bsig|-D[\\w.]{0,80}[._](?:pass|key|auth)\\b)[\\w.-]{0,80}+"
              + "[\"']?(?:\\s{0,9}(?:=>|->|[=:])\\s{0,9}|(?:,\\s{0,9}|\\s{1,9})(?=[\"'])))"
              + "(?:\"[^\"]*+\"?|'[^']*+'?|(?:Bearer |Basic )?[^\\s&;]++)");
  private static final Pattern OPTION =
      Pattern.compile("(?i)(--[\\w-]{0,40}(?:" + WORDS + ")[\\w-]{0,40}+ )\\S++");
  private static final Pattern USER_IN_URL =
      Pattern.compile(
          "(://[^\\s/:@]{0,200}+:|https?://(?=[^\\s/:@]{1,200}+@)|:thin:[^\\s/@]{1,200}+/)[^\\s@]{1,200}+(?:@[^\\s/@]{0,200}+(?=@))*+@");

  /** The patterns are slow, and match only a text that has one of these. */
  private static final List<String> CLUES =
      List.of(
          "secret", "pass", "pwd", "token", "credential", "auth", "sig", "key", "://", ":thin:");

  private Secrets() {}

  public static String hide(String text) {
    if (CLUES.stream().noneMatch(text.toLowerCase(Locale.ROOT)::contains)) {
      return text;
    }
    String assigned = ASSIGNMENT.matcher(text).replaceAll("$1" + HIDDEN);
    String passed = OPTION.matcher(assigned).replaceAll("$1" + HIDDEN);
    return USER_IN_URL.matcher(passed).replaceAll("$1" + HIDDEN + "@");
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
    String hidden = hide(start);
    boolean isWhole = hidden.length() <= chars && start.length() == text.length();
    return isWhole ? hidden : hidden.substring(0, Math.min(chars, hidden.length())) + "...";
  }
}
