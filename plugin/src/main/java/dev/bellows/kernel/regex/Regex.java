package dev.bellows.kernel.regex;

import dev.bellows.engine.CallbackVector;
import dev.bellows.kernel.Bytes;
import dev.bellows.kernel.Utf8;
import java.util.Arrays;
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
  private final Node root;
  private final Search search;
  private final Bytes buffer = new Bytes();

  /** The bytes at which a match may start, and the end. */
  private final boolean[] stops;

  private final boolean isAnchored;

  /**
   * If the pattern starts with any number of these, one failure rules out the rest of their run.
   */
  private final @Nullable CharClass leadingRun;

  private final boolean needsAscii;

  /** Java can try such a pattern between the halves of a surrogate pair. */
  private final boolean needsBasicPlane;

  private int nextStart;

  private Regex(Term pattern, int groups, Set<Integer> wantedGroups) {
    Compiler compiler = new Compiler(wantedGroups);
    root = compiler.compile(pattern, new Node.Accept());
    search = new Search(groups);
    stops = root.first.clone();
    stops[Search.END] = true;
    Term start = startOf(pattern);
    isAnchored = start == Term.Anchor.START;
    leadingRun =
        start instanceof Term.Repeat run
                && run.most() == Term.UNBOUNDED
                && run.body() instanceof Term.OneOf character
            ? compiler.classOf(character)
            : null;
    needsAscii = compiler.hasWordBoundary();
    needsBasicPlane = compiler.looksAround() || (!isAnchored && Term.length(pattern, false) == 0);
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
    byte[] text = buffer.load(texts, row);
    text[length] = (byte) Search.END;
    search.text = text;
    search.length = length;
    search.budget = 4096 + 64L * length;
    nextStart = 0;
    if (!needsAscii && !needsBasicPlane) {
      return true;
    }
    long address = texts.address(row);
    return Utf8.isAscii(address, address + length) || (!needsAscii && isInBasicPlane(length));
  }

  /** As {@link Matcher#find()}. Ask {@link #gaveUp} before relying on the answers. */
  boolean find() {
    byte[] text = search.text;
    int last = isAnchored ? 0 : search.length;
    Arrays.fill(search.bounds, -1);
    for (int at = nextStart; at <= last && search.budget >= 0; ) {
      while (!isAnchored && !stops[text[at] & 0xFF]) {
        at++;
      }
      int end = root.tryAt(search, at);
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

  byte[] text() {
    return search.text;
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
      if ((search.text[at] & 0xF0) == 0xF0) {
        return false;
      }
    }
    return true;
  }

  private static Term startOf(Term term) {
    if (term instanceof Term.Sequence sequence && !sequence.terms().isEmpty()) {
      return startOf(sequence.terms().get(0));
    }
    return term instanceof Term.Group group ? startOf(group.body()) : term;
  }
}
