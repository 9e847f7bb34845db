package dev.bellows.aggregate;

import java.util.Arrays;

/**
 * The samples of a Greenwald-Khanna summary, in ascending order. Each has a value, the number of
 * rows that it stands for (its gap), and how much greater its rank may be (its delta).
 */
final class Samples {
  private double[] values = new double[16];
  private long[] gaps = new long[16];
  private long[] deltas = new long[16];
  private int size;

  int size() {
    return size;
  }

  double value(int sample) {
    return values[sample];
  }

  long gap(int sample) {
    return gaps[sample];
  }

  long delta(int sample) {
    return deltas[sample];
  }

  void clear() {
    size = 0;
  }

  void add(double value, long gap, long delta) {
    if (size == values.length) {
      int capacity = Math.multiplyExact(size, 2);
      values = Arrays.copyOf(values, capacity);
      gaps = Arrays.copyOf(gaps, capacity);
      deltas = Arrays.copyOf(deltas, capacity);
    }
    set(size++, value, gap, delta);
  }

  void add(Samples source, int sample, long moreDelta) {
    add(source.values[sample], source.gaps[sample], source.deltas[sample] + moreDelta);
  }

  /** From the greatest down, a sample takes in those before it while it stays under the bound. */
  void compress(double bound) {
    if (size <= 1) {
      return;
    }
    int kept = size - 1;
    for (int sample = size - 2; sample > 0; sample--) {
      if (gaps[sample] + gaps[kept] + deltas[kept] < bound) {
        gaps[kept] += gaps[sample];
      } else {
        set(--kept, values[sample], gaps[sample], deltas[sample]);
      }
    }
    // The least stays as it is, but Spark drops it beside a NaN.
    int start = values[0] <= values[kept] ? 1 : 0;
    System.arraycopy(values, kept, values, start, size - kept);
    System.arraycopy(gaps, kept, gaps, start, size - kept);
    System.arraycopy(deltas, kept, deltas, start, size - kept);
    size = start + size - kept;
  }

  private void set(int sample, double value, long gap, long delta) {
    values[sample] = value;
    gaps[sample] = gap;
    deltas[sample] = delta;
  }
}
