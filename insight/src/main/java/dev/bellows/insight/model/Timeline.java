package dev.bellows.insight.model;

import java.util.ArrayList;
import java.util.List;

/** The slots held and in use over time, in a fixed number of steps that widen as needed. */
public final class Timeline {
  private static final int STEPS = 512;

  /** Averages over the step that ends at this time from the application's start. */
  public record Point(long endMillis, double slots, double busy) {}

  private final double[] slots = new double[STEPS];
  private final double[] busy = new double[STEPS];
  private long stepMillis = 8;

  Timeline() {}

  void addSlots(long from, long to, double count) {
    add(slots, from, to, count);
  }

  void addBusy(long from, long to, double count) {
    add(busy, from, to, count);
  }

  private void add(double[] sums, long from, long to, double count) {
    widenFor(to);
    long at = Math.max(0, from);
    while (at < to) {
      long part = Math.min(to - at, stepMillis - at % stepMillis);
      sums[(int) (at / stepMillis)] += count * part;
      at += part;
    }
  }

  private void widenFor(long time) {
    while (time / stepMillis >= STEPS) {
      stepMillis *= 2;
      for (double[] sums : List.of(slots, busy)) {
        for (int i = 0; i < STEPS; i++) {
          sums[i] = i < STEPS / 2 ? sums[2 * i] + sums[2 * i + 1] : 0;
        }
      }
    }
  }

  List<Point> points(long totalMillis) {
    widenFor(totalMillis);
    List<Point> points = new ArrayList<>();
    for (int i = 0; i <= (totalMillis - 1) / stepMillis && totalMillis > 0; i++) {
      long width = Math.min(stepMillis, totalMillis - i * stepMillis);
      points.add(new Point(i * stepMillis + width, slots[i] / width, busy[i] / width));
    }
    return points;
  }
}
