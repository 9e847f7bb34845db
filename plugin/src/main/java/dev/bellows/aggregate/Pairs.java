package dev.bellows.aggregate;

import java.util.Arrays;
import org.apache.spark.unsafe.array.LongArray;
import org.apache.spark.unsafe.memory.MemoryBlock;
import org.apache.spark.util.collection.unsafe.sort.RadixSort;

/** A growing list of signed keys, each with a number beside it, and its stable sort. */
final class Pairs {
  /** Below this, counting digits costs more than moving pairs. */
  private static final int MIN_RADIX_SORT = 96;

  /** The layout of Spark's radix sort, which needs as much room again: a number, then its key. */
  private long[] words = new long[64];

  private int size;

  int size() {
    return size;
  }

  long key(int position) {
    return words[2 * position + 1];
  }

  long number(int position) {
    return words[2 * position];
  }

  void add(long key, long number) {
    if (4L * size >= words.length) {
      words = Arrays.copyOf(words, Math.multiplyExact(words.length, 2));
    }
    set(size++, key, number);
  }

  void set(int position, long key, long number) {
    words[2 * position] = number;
    words[2 * position + 1] = key;
  }

  void keepFirst(int count) {
    size = count;
  }

  void sort() {
    if (size >= MIN_RADIX_SORT) {
      LongArray array = new LongArray(MemoryBlock.fromLongArray(words));
      int start = RadixSort.sortKeyPrefixArray(array, 0, size, 0, Long.BYTES - 1, false, true);
      System.arraycopy(words, start, words, 0, 2 * size);
      return;
    }
    for (int next = 1; next < size; next++) {
      long key = key(next);
      long number = number(next);
      int at = next;
      for (; at > 0 && key(at - 1) > key; at--) {
        set(at, key(at - 1), number(at - 1));
      }
      set(at, key, number);
    }
  }
}
