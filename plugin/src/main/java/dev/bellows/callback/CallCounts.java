package dev.bellows.callback;

import java.util.concurrent.atomic.LongAdder;

/** The work of kernels and of Spark's code in a run, over all its threads. */
public final class CallCounts {
  /** A row counts once for each call. */
  public record Totals(long sparkRows, long sparkNanos, long kernelRows, long kernelNanos) {}

  private final LongAdder sparkRows = new LongAdder();
  private final LongAdder sparkNanos = new LongAdder();
  private final LongAdder kernelRows = new LongAdder();
  private final LongAdder kernelNanos = new LongAdder();

  void addSparks(int rows, long nanos) {
    sparkRows.add(rows);
    sparkNanos.add(nanos);
  }

  void addKernels(int rows, long nanos) {
    kernelRows.add(rows);
    kernelNanos.add(nanos);
  }

  /** Since the last time. */
  public Totals drain() {
    return new Totals(
        sparkRows.sumThenReset(),
        sparkNanos.sumThenReset(),
        kernelRows.sumThenReset(),
        kernelNanos.sumThenReset());
  }
}
