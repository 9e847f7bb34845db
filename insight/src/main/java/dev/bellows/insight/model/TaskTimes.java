package dev.bellows.insight.model;

import dev.bellows.insight.event.Task;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/** How long a stage's tasks took: the slowest exactly, and a sample of the others. */
public final class TaskTimes {
  private static final int SLOWEST = 5;
  private static final int SAMPLE = 256;

  /** A task is skewed if it takes this many times as long as the median, and a second more. */
  private static final int SKEW = 3;

  private static final long MIN_SKEW_MILLIS = 1000;

  private final List<Task> slowest = new ArrayList<>(1);
  private long[] millis = {};
  private long[] records = {};
  private long others;
  private long othersMillis;

  TaskTimes() {}

  void add(Task task, SplittableRandom random) {
    int place = slowest.size();
    while (place > 0 && slowest.get(place - 1).millis() < task.millis()) {
      place--;
    }
    slowest.add(place, task);
    if (slowest.size() > SLOWEST) {
      sample(slowest.remove(SLOWEST), random);
    }
  }

  private void sample(Task task, SplittableRandom random) {
    long place = others < SAMPLE ? others : random.nextLong(others + 1);
    others++;
    othersMillis += task.millis();
    if (place >= SAMPLE) {
      return;
    }
    if (place == millis.length) {
      millis = Arrays.copyOf(millis, Math.max(4, 2 * millis.length));
      records = Arrays.copyOf(records, millis.length);
    }
    millis[(int) place] = task.millis();
    records[(int) place] = task.work().recordsRead();
  }

  public long count() {
    return slowest.size() + others;
  }

  public long totalMillis() {
    return othersMillis + slowest.stream().mapToLong(Task::millis).sum();
  }

  public long maxMillis() {
    return slowest.isEmpty() ? 0 : slowest.get(0).millis();
  }

  public long medianMillis() {
    return median(millis, Task::millis);
  }

  public long medianRecords() {
    return median(records, task -> task.work().recordsRead());
  }

  /** At most five, slowest first. */
  public List<Task> skewed() {
    long median = medianMillis();
    long least = Math.max(SKEW * median, median + MIN_SKEW_MILLIS);
    return slowest.stream().filter(task -> task.millis() >= least).toList();
  }

  /** Gives a time for every task, with the right sum, and the slowest at their places. */
  public void replay(LongConsumer times) {
    double scale = (double) othersMillis / Math.max(1, sumOfRepeatedSample());
    long given = 0;
    long place = 0;
    for (Task slow : slowest.stream().sorted(Comparator.comparingInt(Task::index)).toList()) {
      for (; place < slow.index() && given < others; place++) {
        times.accept(Math.round(scale * millis[(int) (given++ % sampled())]));
      }
      times.accept(slow.millis());
      place++;
    }
    while (given < others) {
      times.accept(Math.round(scale * millis[(int) (given++ % sampled())]));
    }
  }

  private long sumOfRepeatedSample() {
    return others / SAMPLE * Arrays.stream(millis).sum()
        + Arrays.stream(millis, 0, (int) (others % SAMPLE)).sum();
  }

  private int sampled() {
    return (int) Math.min(SAMPLE, others);
  }

  /** The lower one, so that one of two tasks can be skewed. */
  private long median(long[] sample, ToLongFunction<Task> value) {
    long[] all =
        LongStream.concat(Arrays.stream(sample, 0, sampled()), slowest.stream().mapToLong(value))
            .sorted()
            .toArray();
    return all.length == 0 ? 0 : all[(all.length - 1) / 2];
  }
}
