package dev.bellows.engine;

import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/**
 * Shares the memory budget among runs. A one-core run gets one core's share. An all-core run gets
 * what is free, and later runs wait for it.
 */
final class Admission {
  private static final long POLL_MILLIS = 20;

  private final long bytesPerCore;
  private final int cores;
  private int oneCoreRuns;
  private boolean allCoreRun;

  Admission(long budgetBytes, int cores) {
    this.bytesPerCore = budgetBytes / cores;
    this.cores = cores;
  }

  /** Waits for a turn, and gives the bytes that the run may use until it calls {@link #leave}. */
  synchronized long enter(Request.Cores wanted, BooleanSupplier cancelled) {
    while (allCoreRun) {
      try {
        wait(POLL_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new CancellationException("interrupted while waiting for the engine");
      }
      if (cancelled.getAsBoolean()) {
        throw new CancellationException("cancelled while waiting for the engine");
      }
    }
    if (wanted == Request.Cores.ONE) {
      oneCoreRuns++;
      return bytesPerCore;
    }
    allCoreRun = true;
    return bytesPerCore * Math.max(1, cores - oneCoreRuns);
  }

  synchronized void leave(Request.Cores held) {
    if (held == Request.Cores.ONE) {
      oneCoreRuns--;
    } else {
      allCoreRun = false;
      notifyAll();
    }
  }
}
