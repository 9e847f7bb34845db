package dev.bellows.kernel.regex;

/** The state of matching in one text. */
final class Search {
  /** Follows the text, so that no loop tests for its end. UTF-8 has no such byte. */
  static final int END = 0xFF;

  byte[] text = {};
  int length;

  /** The start and the end of each group, or -1. */
  final int[] bounds;

  /** How many more choices may be tried. Below zero the row is left to Java's engine. */
  long budget;

  /** The number of choices and repetitions that are open, each of which is on the stack. */
  int depth;

  Search(int groups) {
    bounds = new int[2 * (groups + 1)];
  }
}
