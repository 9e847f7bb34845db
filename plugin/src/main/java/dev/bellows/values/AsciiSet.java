package dev.bellows.values;

import java.util.stream.IntStream;

/**
 * Some printable ASCII characters, with each letter in both cases. It serves to show that a text is
 * invalid, and so says nothing of spaces, control characters and those beyond ASCII.
 */
public record AsciiSet(long lower, long upper) {
  public static AsciiSet of(String characters) {
    long[] words = new long[2];
    characters
        .chars()
        .filter(AsciiSet::isPrintable)
        .flatMap(each -> IntStream.of(Character.toLowerCase(each), Character.toUpperCase(each)))
        .forEach(each -> words[each >> 6] |= 1L << each);
    return new AsciiSet(words[0], words[1]);
  }

  public boolean lacksAnyOf(byte[] text, int from, int to) {
    for (int at = from; at < to; at++) {
      if (isPrintable(text[at])
          && ((text[at] < Long.SIZE ? lower : upper) & (1L << text[at])) == 0) {
        return true;
      }
    }
    return false;
  }

  boolean allOccurIn(byte[] text, int from, int to) {
    long missingLower = lower;
    long missingUpper = upper;
    for (int at = from; at < to; at++) {
      if (text[at] >= Long.SIZE) {
        missingUpper &= ~(1L << text[at]);
      } else if (text[at] >= 0) {
        missingLower &= ~(1L << text[at]);
      }
    }
    return (missingLower | missingUpper) == 0;
  }

  private static boolean isPrintable(int character) {
    return character > ' ' && character <= '~';
  }
}
