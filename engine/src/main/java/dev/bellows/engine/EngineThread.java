package dev.bellows.engine;

import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The thread on which a database runs its queries.
 *
 * <p>DuckDB's allocator gives a thread's freed pages back to the kernel when the thread ends, and
 * getting them again costs a short run a fifth of its time. So the thread waits a moment for the
 * next run.
 */
final class EngineThread implements AutoCloseable {
  /** DuckDB recurses over the plan, and overrunning the stack there kills the process. */
  private static final long STACK_BYTES = 64L << 20;

  private static final long IDLE_MILLIS = 500;

  private final ThreadPoolExecutor executor =
      new ThreadPoolExecutor(
          1, 1, IDLE_MILLIS, TimeUnit.MILLISECONDS, new LinkedBlockingQueue<>(), this::newThread);
  private volatile @Nullable Thread thread;

  /** Until {@link #release}, all work gets one thread, with the caller's class loader. */
  void hold() {
    executor.allowCoreThreadTimeOut(false);
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    executor.execute(() -> Thread.currentThread().setContextClassLoader(loader));
  }

  /** Lets the thread end unless more work comes soon. */
  void release() {
    executor.allowCoreThreadTimeOut(true);
  }

  <T> CompletableFuture<T> submit(Callable<T> work) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            return work.call();
          } catch (Exception e) {
            throw new CompletionException(e);
          }
        },
        executor);
  }

  void interrupt() {
    Objects.requireNonNull(thread).interrupt();
  }

  @Override
  public void close() {
    executor.shutdown();
  }

  private Thread newThread(Runnable work) {
    // It serves many callers, and so takes over no thread-local value of the first.
    Thread made = new Thread(null, work, "bellows-engine", STACK_BYTES, false);
    made.setDaemon(true);
    thread = made;
    return made;
  }
}
