package dev.bellows.optimizer.filter;

import java.io.Serializable;
import java.util.Arrays;
import java.util.function.LongConsumer;

/** A set of whole numbers that lie close together, with a bit for each in their range. */
final class KeyBitmap implements Serializable {
  private static final long serialVersionUID = 1L;

  private final int mostWords;
  private long[] words = {};

  /** A word's number is that of its keys over 64. This one is at the start of the array. */
  private long origin;

  private long first = Long.MAX_VALUE;
  private long last = Long.MIN_VALUE;

  KeyBitmap(int mostWords) {
    this.mostWords = mostWords;
  }

  /** 1 if {@link #words} that start at {@link #firstWord} hold the key, and else 0. */
  static long test(long[] words, long firstWord, long key) {
    long position = (key >> 6) - firstWord;
    return position >= 0 && position < words.length ? words[(int) position] >>> key & 1 : 0;
  }

  /** Adds nothing and gives false if the range would be too wide. */
  boolean add(long key) {
    long word = key >> 6;
    if ((word < first || word > last) && !widen(Math.min(first, word), Math.max(last, word))) {
      return false;
    }
    words[(int) (word - origin)] |= 1L << key;
    return true;
  }

  /** Adds nothing and gives false if the range would be too wide. */
  boolean addAll(KeyBitmap other) {
    if (other.isEmpty()) {
      return true;
    }
    if (!widen(Math.min(first, other.first), Math.max(last, other.last))) {
      return false;
    }
    for (long word = other.first; word <= other.last; word++) {
      words[(int) (word - origin)] |= other.words[(int) (word - other.origin)];
    }
    return true;
  }

  void forEach(LongConsumer action) {
    for (int i = 0; i < words.length; i++) {
      for (long rest = words[i]; rest != 0; rest &= rest - 1) {
        action.accept((origin + i) << 6 | Long.numberOfTrailingZeros(rest));
      }
    }
  }

  long count() {
    return Arrays.stream(words).map(Long::bitCount).sum();
  }

  long firstWord() {
    return isEmpty() ? 0 : first;
  }

  long[] words() {
    return isEmpty()
        ? words
        : Arrays.copyOfRange(words, (int) (first - origin), (int) (last - origin) + 1);
  }

  private boolean isEmpty() {
    return first > last;
  }

  private boolean widen(long newFirst, long newLast) {
    long span = newLast - newFirst + 1;
    if (span > mostWords) {
      return false;
    }
    if (newFirst < origin || newLast >= origin + words.length) {
      // Room on both sides, so that keys in either order cause few copies.
      long[] wider = new long[(int) Math.min(2 * span, mostWords)];
      long newOrigin = newFirst - (wider.length - span) / 2;
      if (!isEmpty()) {
        System.arraycopy(
            words,
            (int) (first - origin),
            wider,
            (int) (first - newOrigin),
            (int) (last - first) + 1);
      }
      words = wider;
      origin = newOrigin;
    }
    first = newFirst;
    last = newLast;
    return true;
  }
}
