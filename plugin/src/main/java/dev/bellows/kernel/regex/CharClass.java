package dev.bellows.kernel.regex;

import dev.bellows.kernel.Utf8;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What one character of a pattern matches. Java's own engine is asked about each character once, so
 * ranges, properties and flags mean just what they do there.
 */
final class CharClass {
  private static final int REMEMBERED = 512;

  private final Matcher oracle;

  /** By byte. False for all that are not ASCII. */
  private final boolean[] ascii = new boolean[256];

  /** Each is twice a code point, and one more if it matches. */
  private int[] others = {};

  CharClass(String source, int flags) {
    oracle = Pattern.compile(source, flags).matcher("");
    for (int c = 0; c < 128; c++) {
      ascii[c] = ask(c);
    }
  }

  /** The bytes with which a match may start. */
  boolean[] firstBytes() {
    boolean[] first = ascii.clone();
    Arrays.fill(first, 0xC0, Search.END, true);
    return first;
  }

  /** The position after the character here, or -1 if it does not match. */
  int step(byte[] text, int at) {
    int first = text[at] & 0xFF;
    if (ascii[first]) {
      return at + 1;
    }
    return first >= 0x80 && first != Search.END && has(Utf8.codePoint(text, at))
        ? at + Utf8.width(text[at])
        : -1;
  }

  /** The position of the first character from here that does not match. */
  int skipAll(byte[] text, int from) {
    boolean[] matches = ascii;
    int at = from;
    while (true) {
      while (matches[text[at] & 0xFF]) {
        at++;
      }
      int next = text[at] >= 0 ? -1 : step(text, at);
      if (next < 0) {
        return at;
      }
      at = next;
    }
  }

  private boolean has(int codePoint) {
    if (others.length == 0) {
      others = new int[REMEMBERED];
    }
    int slot = codePoint % REMEMBERED;
    if (others[slot] >> 1 != codePoint) {
      others[slot] = codePoint << 1 | (ask(codePoint) ? 1 : 0);
    }
    return (others[slot] & 1) != 0;
  }

  private boolean ask(int codePoint) {
    return oracle.reset(Character.toString(codePoint)).matches();
  }
}
