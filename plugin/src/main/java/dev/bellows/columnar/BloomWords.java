package dev.bellows.columnar;

import java.util.Arrays;

/**
 * A Bloom filter that keeps all bits of a key in one word, so that a test reads one word. Indexes
 * store such filters, so the arithmetic must not change.
 */
public final class BloomWords {
  /** The seed of Spark's {@code xxhash64}, which gives the hashes. */
  public static final long SEED = 42;

  private static final int KEYS_PER_WORD = 4;
  private static final int BITS_PER_KEY = 5;

  private BloomWords() {}

  /** A power of two, with which under 1 in 150 other keys pass. */
  public static int count(long keys) {
    return Math.toIntExact(Long.highestOneBit(Math.max(1, 2 * (keys - 1) / KEYS_PER_WORD)));
  }

  public static int position(long hash, int words) {
    return (int) (hash >>> 32) & (words - 1);
  }

  public static long mask(long hash) {
    return 1L << hash
        | 1L << (hash >>> 6)
        | 1L << (hash >>> 12)
        | 1L << (hash >>> 18)
        | 1L << (hash >>> 24);
  }

  public static void add(long[] words, long hash) {
    words[position(hash, words.length)] |= mask(hash);
  }

  public static boolean mayHold(long word, long hash) {
    return (mask(hash) & ~word) == 0;
  }

  /** About how many distinct keys were added. */
  public static double distinct(long[] words) {
    double bits = (double) Long.SIZE * words.length;
    return -bits
        / BITS_PER_KEY
        * Math.log(1 - Arrays.stream(words).map(Long::bitCount).sum() / (bits + 1));
  }
}
