package dev.bellows.kernel.regex;

import java.util.List;

/** A part of a parsed pattern. */
interface Term {
  int UNBOUNDED = Integer.MAX_VALUE;

  enum Mode {
    GREEDY,
    LAZY,
    POSSESSIVE
  }

  /** A condition on the position, which takes no character. */
  enum Anchor implements Term {
    START,
    END,
    END_OF_LAST_LINE,
    WORD_BOUNDARY,
    NO_WORD_BOUNDARY
  }

  record Text(String text) implements Term {}

  /** One character. */
  record OneOf(String source, int flags) implements Term {}

  record Sequence(List<Term> terms) implements Term {}

  record Alternatives(List<Term> terms) implements Term {}

  record Group(int number, Term body) implements Term {}

  record Repeat(Term body, int least, int most, Mode mode) implements Term {}

  record Look(Term body, boolean isBehind, boolean isNegative) implements Term {}

  /** The fewest or the most characters that it matches. */
  static long length(Term term, boolean isMost) {
    if (term instanceof Text literal) {
      return literal.text().codePoints().count();
    } else if (term instanceof Sequence sequence) {
      return Math.min(
          UNBOUNDED, sequence.terms().stream().mapToLong(part -> length(part, isMost)).sum());
    } else if (term instanceof Alternatives choice) {
      var lengths = choice.terms().stream().mapToLong(part -> length(part, isMost));
      return (isMost ? lengths.max() : lengths.min()).orElseThrow();
    } else if (term instanceof Group group) {
      return length(group.body(), isMost);
    } else if (term instanceof Repeat repeat) {
      return Math.min(
          UNBOUNDED, length(repeat.body(), isMost) * (isMost ? repeat.most() : repeat.least()));
    }
    return term instanceof OneOf ? 1 : 0;
  }
}
