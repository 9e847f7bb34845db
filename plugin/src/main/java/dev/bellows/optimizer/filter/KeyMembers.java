package dev.bellows.optimizer.filter;

import dev.bellows.columnar.BloomWords;
import dev.bellows.interop.Scala;
import java.io.Serializable;
import java.util.Arrays;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Gathers keys in a bitmap, or in a Bloom filter once they are strings or lie too far apart. A
 * bitmap is exact and needs no hash, and a table that is in the keys' order reads it in order.
 */
final class KeyMembers implements Serializable {
  private static final long serialVersionUID = 1L;

  /**
   * A bitmap may be four times as large as the Bloom filter, or 256 KiB, but adds 16 MiB at most.
   */
  private static final int BITMAP_FACTOR = 4;

  private static final int SMALL_WORDS = 32 << 10;
  private static final int MOST_ADDED_WORDS = 2 << 20;

  private final int bloomWords;
  private @Nullable KeyBitmap bitmap;
  private long[] bloom = {};

  KeyMembers(long rows) {
    bloomWords = BloomWords.count(rows);
    long allowed = Math.min((long) BITMAP_FACTOR * bloomWords, bloomWords + MOST_ADDED_WORDS);
    bitmap = new KeyBitmap((int) Math.max(SMALL_WORDS, allowed));
  }

  void add(long key) {
    if (bitmap == null || !bitmap.add(key)) {
      BloomWords.add(bloom(), XXH64.hashLong(key, BloomWords.SEED));
    }
  }

  void add(UTF8String key) {
    BloomWords.add(bloom(), XXH64.hashUTF8String(key, BloomWords.SEED));
  }

  void addAll(KeyMembers other) {
    if (bitmap == null || other.bitmap == null || !bitmap.addAll(other.bitmap)) {
      long[] own = bloom();
      long[] others = other.bloom();
      Arrays.setAll(own, i -> own[i] | others[i]);
    }
  }

  double distinct() {
    return bitmap == null ? BloomWords.distinct(bloom) : (double) bitmap.count();
  }

  KeyFilter broadcast(SparkContext context) {
    return new KeyFilter(
        context.broadcast(bitmap == null ? bloom : bitmap.words(), Scala.tag(long[].class)),
        bitmap != null,
        bitmap == null ? 0 : bitmap.firstWord());
  }

  private long[] bloom() {
    KeyBitmap gathered = bitmap;
    if (gathered != null) {
      bitmap = null;
      bloom = new long[bloomWords];
      gathered.forEach(this::add);
    }
    return bloom;
  }
}
