package dev.bellows.kernel.regex;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.kernel.Bytes;
import dev.bellows.kernel.Utf8;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Finds what {@code java.util.regex} finds, in UTF-8 and without making a string. It backtracks in
 * the same order, and gains by trying a step only where the next byte allows it. Not safe for
 * several threads.
 */
public final class Regex {
  /** Up to this length of a match, trying a few starts in vain costs less than counting. */
  private static final int SHORT_MATCH = 32;

  private final Node root;
  private final Search search;
  private final Bytes buffer = new Bytes();

  /** The bytes at which a match may start, and the end. */
  private final boolean[] stops;

  private final boolean isAnchored;
  private final long leastCharacters;

  /**
   * If the pattern starts with any number of these, one failure rules out the rest of their run.
   */
  private final @Nullable CharClass leadingRun;

  private final boolean needsAscii;

  /** Java can try such a pattern between the halves of a surrogate pair. */
  private final boolean needsBasicPlane;

  /** The text with which every match starts, if there is one. */
  private final @Nullable CallbackVector prefix;

  private final int prefixLength;
  private final boolean isLiteral;
  private long address;
  private int nextStart;
  private int lastStart;

  private Regex(Term pattern, int groups, Set<Integer> wantedGroups) {
    Compiler compiler = new Compiler(wantedGroups);
    root = compiler.compile(pattern, new Node.Accept());
    search = new Search(groups);
    stops = root.first.clone();
    stops[Search.END] = true;
    Term start = startOf(pattern);
    isAnchored = start == Term.Anchor.START;
    leastCharacters = Term.length(pattern, false);
    leadingRun =
        start instanceof Term.Repeat run
                && run.most() == Term.UNBOUNDED
                && run.body() instanceof Term.OneOf character
            ? compiler.classOf(character)
            : null;
    prefix = start instanceof Term.Text literal ? constant(literal.text()) : null;
    prefixLength = prefix == null ? 0 : prefix.length(0);
    isLiteral =
        prefix != null
            && (pattern.equals(start) || pattern.equals(new Term.Sequence(List.of(start))));
    needsAscii = compiler.hasWordBoundary();
    needsBasicPlane = compiler.looksAround() || (!isAnchored && leastCharacters == 0);
  }

  /** Throws the reason if Java refuses the pattern or the groups, or they are not in the subset. */
  public static Regex of(String pattern, Set<Integer> wantedGroups) {
    int groups = groupCount(pattern);
    if (wantedGroups.stream().anyMatch(group -> group < 0 || group > groups)) {
      throw Parser.unsupported("fewer groups than are asked for");
    }
    return new Regex(Parser.parse(pattern), groups, wantedGroups);
  }

  /** The text must not be empty. */
  public static Regex literal(String text) {
    return new Regex(new Term.Text(text), 0, Set.of());
  }

  static int groupCount(String pattern) {
    try {
      return Pattern.compile(pattern).matcher("").groupCount();
    } catch (PatternSyntaxException e) {
      throw Parser.unsupported("an error");
    }
  }

  /** Starts on a row's text, unless Java's answer for it is not certain. */
  boolean reset(CallbackVector texts, int row) {
    int length = texts.length(row);
    address = texts.address(row);
    if (!isLiteral) {
      search.text = buffer.load(texts, row);
      search.text[length] = (byte) Search.END;
    }
    search.length = length;
    search.budget = 4096 + 64L * length;
    nextStart = 0;
    lastStart = isAnchored ? 0 : lastWithRoom(length);
    if (!needsAscii && !needsBasicPlane) {
      return true;
    }
    return Utf8.isAscii(address, address + length) || (!needsAscii && isInBasicPlane(length));
  }

  /** As {@link Matcher#find()}. Ask {@link #gaveUp} before relying on the answers. */
  boolean find() {
    byte[] text = search.text;
    for (int i = 2; i < search.bounds.length; i++) {
      search.bounds[i] = -1;
    }
    for (int at = nextStart; at <= lastStart && search.budget >= 0; ) {
      at = isAnchored ? at : candidate(at);
      if (at < 0) {
        return false;
      }
      int end = isLiteral ? at + prefixLength : root.tryAt(search, at);
      if (end >= 0) {
        search.bounds[0] = at;
        search.bounds[1] = end;
        nextStart = end == at ? end + 1 : end;
        return true;
      }
      at = leadingRun == null ? at + 1 : Math.max(at + 1, leadingRun.skipAll(text, at));
    }
    return false;
  }

  /** Whether the text took so much backtracking that Java's engine, which prunes it, must do it. */
  boolean gaveUp() {
    return search.budget < 0;
  }

  /** Of the text. */
  long address() {
    return address;
  }

  int length() {
    return search.length;
  }

  /** In bytes. A group that took no part in the match is empty. */
  int start(int group) {
    return Math.max(0, search.bounds[2 * group]);
  }

  int end(int group) {
    return Math.max(0, search.bounds[2 * group + 1]);
  }

  /** Whether the text has no character of four bytes before this position. */
  boolean isInBasicPlane(int end) {
    for (int at = 0; at < end; at++) {
      if ((Utf8.at(address + at) & 0xF0) == 0xF0) {
        return false;
      }
    }
    return true;
  }

  /** No match fits after it, and each try there could read all that is left of the text. */
  private int lastWithRoom(int length) {
    if (leastCharacters <= SHORT_MATCH || leastCharacters > length) {
      return (int) (length - leastCharacters);
    }
    long spare = Utf8.count(address, address + length) - leastCharacters;
    return spare < 0 ? -1 : (int) (Utf8.skip(address, address + length, spare) - address);
  }

  /** The first position from here at which a match may start, or -1. */
  private int candidate(int from) {
    if (prefix != null) {
      long found =
          Utf8.find(address + from, address + search.length, prefix.address(0), prefixLength);
      return found < 0 ? -1 : (int) (found - address);
    }
    byte[] text = search.text;
    int at = from;
    while (!stops[text[at] & 0xFF]) {
      at++;
    }
    return at;
  }

  private static CallbackVector constant(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return CallbackVector.constant(
        ValueType.Simple.STRING, first -> first.setBytes(0, bytes, 0, bytes.length));
  }

  private static Term startOf(Term term) {
    if (term instanceof Term.Sequence sequence && !sequence.terms().isEmpty()) {
      return startOf(sequence.terms().get(0));
    }
    return term instanceof Term.Group group ? startOf(group.body()) : term;
  }
}
