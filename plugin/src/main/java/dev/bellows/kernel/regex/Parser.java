package dev.bellows.kernel.regex;

import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.kernel.regex.Term.Anchor;
import dev.bellows.kernel.regex.Term.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses a pattern that Java has accepted, and refuses all that is outside the known subset. */
final class Parser {
  private static final int MAX_NESTING = 16;
  private static final Pattern FLAGS = Pattern.compile("\\?([is]*)(?:-([is]+))?([:)])");
  private static final Pattern NAME = Pattern.compile("\\?<[a-zA-Z][a-zA-Z0-9]*>");
  private static final Pattern LOOK = Pattern.compile("\\?(<?)([=!])");
  private static final Pattern COUNT = Pattern.compile("\\{(\\d{1,6})(,?)(\\d{0,6})}");

  private static final Map<Character, Anchor> ANCHORS =
      Map.of(
          'A', Anchor.START,
          'z', Anchor.END,
          'Z', Anchor.END_OF_LAST_LINE,
          'b', Anchor.WORD_BOUNDARY,
          'B', Anchor.NO_WORD_BOUNDARY);

  /** What follows the backslash in an escape for one character. Surrogates are left out. */
  private static final Pattern ESCAPE =
      Pattern.compile(
          "[dDsSwWhHvVtnrfae]|x\\p{XDigit}{2}|u(?![dD][89a-fA-F])\\p{XDigit}{4}"
              + "|[pP](?:[A-Z]|\\{[\\w=]+})|[ \\p{Punct}]");

  private final String source;
  private int at;
  private int flags;
  private int groups;
  private int nesting;

  private Parser(String source) {
    this.source = source;
  }

  static Term parse(String pattern) {
    return new Parser(pattern).alternatives();
  }

  static UnsupportedPlanException unsupported(String what) {
    return new UnsupportedPlanException("a regular expression with " + what);
  }

  private Term alternatives() {
    List<Term> terms = new ArrayList<>(List.of(sequence()));
    while (take('|')) {
      terms.add(sequence());
    }
    return terms.size() == 1 ? terms.get(0) : new Term.Alternatives(terms);
  }

  private Term sequence() {
    List<Term> terms = new ArrayList<>();
    while (at < source.length() && source.charAt(at) != '|' && source.charAt(at) != ')') {
      Term term = repeated(atom());
      int last = terms.size() - 1;
      if (term instanceof Term.Text next
          && last >= 0
          && terms.get(last) instanceof Term.Text earlier) {
        terms.set(last, new Term.Text(earlier.text() + next.text()));
      } else {
        terms.add(term);
      }
    }
    return new Term.Sequence(terms);
  }

  private Term atom() {
    int start = at;
    int c = source.codePointAt(at);
    at += Character.charCount(c);
    return switch (c) {
      case '(' -> group();
      case '[' -> characterClass(start);
      case '\\' -> escape(start);
      case '.' -> new Term.OneOf(".", flags);
      case '^' -> Anchor.START;
      case '$' -> Anchor.END_OF_LAST_LINE;
      case '{', '*', '+', '?' -> throw unsupported("a quantifier that follows no character");
      default -> literal(c);
    };
  }

  private Term literal(int c) {
    String text = Character.toString(c);
    return (flags & Pattern.CASE_INSENSITIVE) != 0 && Character.isLetter(c)
        ? new Term.OneOf(text, flags)
        : new Term.Text(text);
  }

  private Term escape(int start) {
    char c = source.charAt(at);
    Anchor anchor = ANCHORS.get(c);
    if (anchor != null) {
      at++;
      return anchor;
    }
    skipEscape();
    return Character.isLetter(c) ? new Term.OneOf(source.substring(start, at), flags) : literal(c);
  }

  private void skipEscape() {
    if (take(ESCAPE) == null) {
      throw unsupported("\\" + Character.toString(source.codePointAt(at)));
    }
  }

  private Term characterClass(int start) {
    take('^');
    if (take(']')) {
      throw unsupported("a class that starts with ]");
    }
    while (!take(']')) {
      if (take('[')) {
        throw unsupported("a class within a class");
      } else if (source.startsWith("&&", at)) {
        throw unsupported("an intersection of classes");
      } else if (take('\\')) {
        skipEscape();
      } else {
        at++;
      }
    }
    return new Term.OneOf(source.substring(start, at), flags);
  }

  private Term group() {
    int outerFlags = flags;
    Matcher options = take(FLAGS);
    if (options != null) {
      flags = (flags | flagsOf(options.group(1))) & ~flagsOf(options.group(2));
      // Without a body they hold to the end of the enclosing group.
      return options.group(3).equals(":") ? body(outerFlags) : new Term.Sequence(List.of());
    }
    Matcher look = take(LOOK);
    if (look != null) {
      return new Term.Look(body(outerFlags), !look.group(1).isEmpty(), look.group(2).equals("!"));
    }
    if (take(NAME) == null && take('?')) {
      throw unsupported("an atomic group, or a flag other than i and s");
    }
    int number = ++groups;
    return new Term.Group(number, body(outerFlags));
  }

  private Term body(int outerFlags) {
    if (++nesting > MAX_NESTING) {
      throw unsupported("groups nested more than " + MAX_NESTING + " deep");
    }
    Term body = alternatives();
    take(')');
    nesting--;
    flags = outerFlags;
    return body;
  }

  private Term repeated(Term body) {
    if (take('*')) {
      return repeat(body, 0, Term.UNBOUNDED);
    } else if (take('+')) {
      return repeat(body, 1, Term.UNBOUNDED);
    } else if (take('?')) {
      return repeat(body, 0, 1);
    }
    Matcher count = take(COUNT);
    if (count == null) {
      return body;
    }
    int least = Integer.parseInt(count.group(1));
    if (count.group(2).isEmpty()) {
      if (!count.group(3).isEmpty()) {
        throw unsupported("a count of over six digits");
      }
      return repeat(body, least, least);
    }
    return repeat(
        body, least, count.group(3).isEmpty() ? Term.UNBOUNDED : Integer.parseInt(count.group(3)));
  }

  private Term repeat(Term body, int least, int most) {
    Mode mode = Mode.GREEDY;
    if (take('?')) {
      mode = Mode.LAZY;
    } else if (take('+')) {
      mode = Mode.POSSESSIVE;
    }
    if (body instanceof Term.Text character) {
      return new Term.Repeat(new Term.OneOf(Pattern.quote(character.text()), 0), least, most, mode);
    }
    if (!(body instanceof Term.OneOf) && mode == Mode.POSSESSIVE) {
      throw unsupported("a possessive group");
    }
    // Java has rules of its own for a repetition that takes no character.
    boolean isOptional = least == 0 && most == 1 && Term.length(body, true) > 0;
    if (Term.length(body, false) == 0 && !isOptional) {
      throw unsupported("a repeated group that can be empty");
    }
    return new Term.Repeat(body, least, most, mode);
  }

  private static int flagsOf(@Nullable String letters) {
    return letters == null
        ? 0
        : (letters.contains("i") ? Pattern.CASE_INSENSITIVE : 0)
            | (letters.contains("s") ? Pattern.DOTALL : 0);
  }

  private boolean take(char wanted) {
    boolean found = at < source.length() && source.charAt(at) == wanted;
    at += found ? 1 : 0;
    return found;
  }

  private @Nullable Matcher take(Pattern wanted) {
    Matcher found = wanted.matcher(source).region(at, source.length());
    if (!found.lookingAt()) {
      return null;
    }
    at = found.end();
    return found;
  }
}
