package dev.bellows.engine;

import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/**
 * The result of a running plan, which is computed as it is pulled.
 *
 * <p>The caller calls {@link #next} until it gives null or throws, or for as long as it wants rows,
 * and then {@link #close}. It may do so from any thread, but from one at a time.
 *
 * <p>The plan runs on a thread that this stream has to itself, which also pulls the Arrow inputs
 * and makes the callbacks. On one core that thread works only while the caller waits in {@code
 * next}. On all cores it stays one batch ahead. Streams share neither threads nor a database, so
 * any number may be open at once.
 */
public final class ResultStream implements AutoCloseable {
  private static final long CANCEL_POLL_MILLIS = 20;

  /** Lets the caller act while it waits. */
  public interface Watch {
    /**
     * Is called in each {@link #next}, and every few milliseconds within it. It may fail the run.
     */
    void look() throws EngineException;
  }

  private final Request request;
  private final Query query;
  private final EngineThread thread;
  private Watch watch = () -> {};
  private boolean isClosed;
  private @Nullable CompletableFuture<Optional<VectorSchemaRoot>> pending;

  ResultStream(Request request, Query query, EngineThread thread) {
    this.request = request;
    this.query = query;
    this.thread = thread;
    thread.hold();
  }

  /**
   * The next batch, or null at the end. The caller closes it, and may keep it beyond the stream's
   * own end. A plan with no columns gives one column, to be ignored.
   *
   * @throws CancellationException if the request was cancelled or this thread interrupted
   */
  public @Nullable VectorSchemaRoot next() throws EngineException {
    if (pending == null) {
      pending = thread.submit(query::fetch);
    }
    Optional<VectorSchemaRoot> batch = await(pending);
    if (batch.isPresent()) {
      pending = request.cores() == Request.Cores.ALL ? thread.submit(query::fetch) : null;
    }
    return batch.orElse(null);
  }

  public void watch(Watch whileWaiting) {
    watch = whileWaiting;
  }

  /**
   * Changes the memory of a run that is under way, unless it needs more than this. Any thread may
   * call it at any time. A run whose memory has changed may give its rows in another order.
   */
  public boolean limitMemory(long bytes) {
    return query.limitMemory(bytes);
  }

  /** Known once {@link #next} has given null. */
  public OperatorProfile profile() {
    return query.profile();
  }

  /** Stops the plan if it has not ended, and frees all but the batches that were taken. */
  @Override
  public void close() {
    if (isClosed) {
      return;
    }
    isClosed = true;
    if (pending != null) {
      if (!pending.isDone()) {
        query.cancel();
      }
      pending.exceptionally(e -> Optional.empty()).join().ifPresent(VectorSchemaRoot::close);
    }
    thread
        .submit(
            () -> {
              query.close();
              return true;
            })
        .join();
  }

  private Optional<VectorSchemaRoot> await(CompletableFuture<Optional<VectorSchemaRoot>> batch)
      throws EngineException {
    while (!request.cancelled().getAsBoolean()) {
      watch.look();
      try {
        return batch.get(CANCEL_POLL_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException e) {
        // Look again for a cancellation.
      } catch (InterruptedException e) {
        // An input may be waiting for the network.
        thread.interrupt();
        Thread.currentThread().interrupt();
        break;
      } catch (ExecutionException e) {
        if (e.getCause() instanceof Error error) {
          throw error;
        }
        throw query.failure(Objects.requireNonNull(e.getCause()));
      }
    }
    throw new CancellationException("the run was cancelled");
  }
}
