package dev.bellows.pages;

import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.Encoding;

/** The repetition or definition levels of one page. */
final class Levels {
  private static final int[] NONE = {};

  private final int max;

  /** Empty for as long as every level equals the first. */
  private int[] levels = NONE;

  private int first;
  private int count;

  Levels(int max) {
    this.max = max;
  }

  void add(int level) {
    if (count == 0) {
      first = level;
    } else if (level != first || levels.length > 0) {
      if (count >= levels.length) {
        int kept = levels.length;
        levels = Arrays.copyOf(levels, 2 * count);
        Arrays.fill(levels, kept, count, first);
      }
      levels[count] = level;
    }
    count++;
  }

  void add(int level, int times) {
    if (count > 0 && level == first && levels.length == 0) {
      count += times;
    } else {
      for (int i = 0; i < times; i++) {
        add(level);
      }
    }
  }

  long bytes() {
    return (long) Integer.BYTES * levels.length;
  }

  /** With their length before them, as a page of version 1 has them. */
  BytesInput toBytes() {
    BytesInput runs = toRuns();
    return max == 0
        ? runs
        : BytesInput.concat(BytesInput.fromInt(Math.toIntExact(runs.size())), runs);
  }

  BytesInput toRuns() {
    if (max == 0) {
      return BytesInput.empty();
    }
    int width = BytesUtils.getWidthFromMaxInt(max);
    return levels.length == 0 ? Runs.repeated(first, count, width) : Runs.of(levels, count, width);
  }

  @SuppressWarnings("deprecation") // It is what parquet-java declares for levels that are absent.
  Encoding encoding() {
    return max > 0 ? Encoding.RLE : Encoding.BIT_PACKED;
  }

  void clear() {
    levels = NONE;
    count = 0;
  }
}
