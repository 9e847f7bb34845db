package dev.bellows.scan;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskContext$;

/**
 * Makes one task's requests side by side. Its threads are the task's own, so they have its user and
 * class loader.
 */
final class Fetcher implements AutoCloseable {
  private static final int CONNECTIONS = 8;
  private static final long KILL_POLL_MILLIS = 50;

  interface Request<A, R> {
    R make(A argument) throws IOException;
  }

  private final TaskContext task;
  private final ExecutorService threads;

  Fetcher(TaskContext task) {
    this.task = task;
    threads =
        Executors.newFixedThreadPool(
            CONNECTIONS,
            work -> {
              Thread thread = new Thread(work, "bellows-fetch");
              thread.setDaemon(true);
              return thread;
            });
  }

  /** The results in order, or what the first request to fail threw. */
  <A, R> List<R> all(List<A> arguments, Request<A, R> request) throws IOException {
    List<Future<R>> pending = new ArrayList<>();
    for (A argument : arguments) {
      pending.add(
          threads.submit(
              () -> {
                TaskContext$.MODULE$.setTaskContext(task);
                return request.make(argument);
              }));
    }
    List<R> results = new ArrayList<>();
    for (Future<R> result : pending) {
      results.add(await(result));
    }
    return results;
  }

  private <R> R await(Future<R> result) throws IOException {
    while (!task.isInterrupted()) {
      try {
        return result.get(KILL_POLL_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException e) {
        // Look for a kill, and wait again.
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        break;
      } catch (ExecutionException e) {
        if (e.getCause() instanceof RuntimeException unchecked) {
          throw unchecked;
        }
        throw e.getCause() instanceof IOException failed ? failed : new IOException(e.getCause());
      }
    }
    throw new CancellationException("the task was killed");
  }

  /** Waits, so that no thread makes a copy after the task has deleted them. */
  @Override
  public void close() {
    threads.shutdownNow();
    Uninterruptibles.awaitTerminationUninterruptibly(threads);
  }
}
