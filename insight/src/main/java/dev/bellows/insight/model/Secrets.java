package dev.bellows.insight.model;

import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Hides what may be a secret in text from a log. */
public final class Secrets {
  static final String HIDDEN = "(hidden)";
  static final String WORDS =
      "secret|passw(?:or)?d|passphrase|pwd|token|credential|authorization|signature|cookie"
          + "|(?:access|account|api|private|encryption|shared|license)[._-]?key";

  private static final int EXCERPT_CHARS = 300;

  private static final Pattern ASSIGNMENT =
      Pattern.compile(
          "(?i)((?:"
              + WORDS
              + "|\\bsig|\\bkey(?==)|-D[\\w.]{0,80}[._](?:pass|key|auth)\\b)[\\w.-]{0,80}+"
              + "[\"']?\\s{0,9}(?:=>|->|[=:])\\s{0,9})(?![\"'])(?:Bearer |Basic |Token )?[^\\s&;]++");
  private static final Pattern INTRODUCED =
      Pattern.compile(
          "(?i)(--[\\w-]{0,40}(?:"
              + WORDS
              + ")[\\w-]{0,40}+ |\\b(?:bearer|identified\\s{1,9}by)\\s{1,9}+(?![\"'])|:thin:(?!@))\\S++");

  /** Spark names a column for its expression, with no quotes around the literals. */
  private static final Pattern CIPHER =
      Pattern.compile("(?i)(aes_(?:en|de)crypt\\()(?!(?:[^,\\n]{0,200}+,)[\\s\\w(]{0,30}+['\"]).+");

  /**
   * Spark's SET takes the rest of its statement as the value, with no quotes. An error may quote
   * it.
   */
  private static final Pattern SET =
      Pattern.compile(
          "(?i)(?:\\A(?:\\s++|--.*+|/\\*.*?\\*/){0,40}+set|\\bset(?=\\s++[\\w-]++[.:]))"
              + "\\s++([^\\s=]++)\\s*+=\\s*+");

  private static final Pattern URL =
      Pattern.compile(
          "(?i)\\b((?:k8s://)?[a-z][a-z0-9+.-]{0,30}+://)((?:(?!,[a-z0-9]{1,30}://)\\S)*+)");
  private static final Pattern STORAGE =
      Pattern.compile("(?i)(?:file|hdfs|viewfs|s3[an]?|gs|abfss?|wasbs?|adl|dbfs|oss|local)://");
  private static final Pattern NOT_WEB = Pattern.compile("(?i)(?!http|k8s).*");
  private static final Pattern SERVER = Pattern.compile("[^/?#;]*");

  /** A long word of letters and several digits, or the start of an AWS key or a JWT. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<![A-Za-z0-9])(?:(?=[A-Za-z0-9]{16})(?=(?:[A-Za-z]*+\\d){3})(?=\\d*+[A-Za-z])"
              + "|(?=A[KS]IA[A-Z0-9]{16}|eyJ\\w{8}|(?:gh[opsu]|github_pat|xox[abps]|[sr]k)[_-][\\w-]{12}))[\\w+/.=-]++");

  /** The patterns of names are slow, and match only a text that has one of these. */
  private static final List<String> CLUES =
      List.of(
          "secret",
          "pass",
          "pwd",
          "token",
          "credential",
          "auth",
          "sig",
          "key",
          "cookie",
          "bearer",
          "identified",
          ":thin:");

  private Secrets() {}

  /** For SQL, an error's message or a description, which may hold anything. */
  public static String hide(String text) {
    String unquoted = CIPHER.matcher(hideSetting(Literals.hide(text))).replaceAll("$1" + HIDDEN);
    return TOKEN.matcher(hideInName(unquoted, STORAGE)).replaceAll(HIDDEN);
  }

  private static String hideSetting(String sql) {
    Matcher set = SET.matcher(sql);
    return set.find()
        ? sql.substring(0, set.end()) + SettingValues.shown(set.group(1), sql.substring(set.end()))
        : sql;
  }

  /** For an id or a path, whose quotes and long words are no secrets. */
  public static String hideInName(String text) {
    return hideInName(text, NOT_WEB);
  }

  /** The pattern matches the schemes of files. */
  private static String hideInName(String text, Pattern files) {
    String shown =
        text.contains("://")
            ? URL.matcher(text)
                .replaceAll(url -> Matcher.quoteReplacement(withoutSecrets(url, files)))
            : text;
    if (CLUES.stream().noneMatch(shown.toLowerCase(Locale.ROOT)::contains)) {
      return shown;
    }
    String assigned = ASSIGNMENT.matcher(shown).replaceAll("$1" + HIDDEN);
    return INTRODUCED.matcher(assigned).replaceAll("$1" + HIDDEN);
  }

  /** The start of a text, on one line. */
  static String excerpt(String text) {
    return cut(text.strip(), EXCERPT_CHARS, Secrets::hide).replace('\n', ' ');
  }

  static String excerptOfName(String text) {
    return cut(text.strip(), EXCERPT_CHARS, Secrets::hideInName).replace('\n', ' ');
  }

  /** Looks past the cut, so that a secret which straddles it is still known for one. */
  static String cut(String text, int chars, UnaryOperator<String> hider) {
    // Hiding may bring the second cut into view, so that one splits no word.
    int end = text.length() <= 2 * chars ? text.length() : text.lastIndexOf(' ', 2 * chars);
    String start = text.substring(0, end < chars / 2 ? Math.min(text.length(), 2 * chars) : end);
    String hidden = hider.apply(start);
    boolean isWhole = hidden.length() <= chars && start.length() == text.length();
    return isWhole ? hidden : hidden.substring(0, Math.min(chars, hidden.length())) + "...";
  }

  /** The server, and a file's path. Any other path may be a webhook's, which is its password. */
  private static String withoutSecrets(MatchResult url, Pattern files) {
    String scheme = url.group(1);
    String rest = url.group(2);
    String authority = SERVER.matcher(rest).results().findFirst().orElseThrow().group();
    String path = rest.substring(authority.length());
    boolean isStorage = files.matcher(scheme).matches();
    // A password may hold a slash, and then nothing tells where the server starts.
    if (path.contains("@") && (!isStorage || authority.contains(":"))) {
      return scheme + HIDDEN;
    }
    int user = authority.lastIndexOf('@');
    boolean isContainer = isStorage && !authority.substring(0, user + 1).contains(":");
    return scheme
        + (user < 0 || isContainer ? authority : HIDDEN + authority.substring(user))
        + (isStorage
            ? path.replaceFirst("([?#;]).+", "$1" + HIDDEN)
            : path.replaceFirst("^(.).+", "$1" + HIDDEN));
  }
}
