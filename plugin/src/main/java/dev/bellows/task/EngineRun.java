package dev.bellows.task;

import dev.bellows.callback.CallCounts;
import dev.bellows.engine.EngineException;
import dev.bellows.engine.OperatorProfile;
import dev.bellows.engine.Request;
import dev.bellows.engine.ResultStream;
import java.util.function.Consumer;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/**
 * A {@link ResultStream} within a task: it holds its memory with Spark, and counts its time and
 * bytes. It closes itself as soon as the result is known to have ended.
 */
final class EngineRun implements AutoCloseable {
  private final ResultStream result;
  private final EngineMemory memory;
  private final int batchRows;
  private final TaskContext task;
  private final FragmentMetrics metrics;
  private final CallCounts calls;
  private Consumer<OperatorProfile> atEnd = profile -> {};
  private long batchesBeforeFailure = Long.MAX_VALUE;
  private @Nullable VectorSchemaRoot ahead;
  private boolean isClosed;

  EngineRun(
      ResultStream result,
      EngineMemory memory,
      int batchRows,
      TaskContext task,
      FragmentMetrics metrics,
      CallCounts calls) {
    this.result = result;
    this.memory = memory;
    this.batchRows = batchRows;
    this.task = task;
    this.metrics = metrics;
    this.calls = calls;
  }

  EngineMemory memory() {
    return memory;
  }

  /** Lets other runs, and the heap, take memory from this one. */
  void shareMemory(Request.Cores cores) {
    memory.serve(result, cores);
  }

  /** Is not called for a run that fails, or whose reader stops early. */
  void atEnd(Consumer<OperatorProfile> action) {
    atEnd = action;
  }

  /** For {@link dev.bellows.replay.ForcedReplay}. */
  void failAfterFirstBatch() {
    batchesBeforeFailure = 1;
  }

  /** The next batch, which the caller closes, or null at the end. */
  @Nullable VectorSchemaRoot next() throws EngineException {
    VectorSchemaRoot batch = ahead == null ? pull() : ahead;
    ahead = null;
    if (batch != null && batch.getRowCount() < batchRows) {
      // It is the last, so the run can end before its reader starts on it.
      try {
        ahead = pull();
      } catch (EngineException | RuntimeException e) {
        batch.close();
        throw e;
      }
    }
    return batch;
  }

  @Override
  public void close() {
    if (ahead != null) {
      ahead.close();
      ahead = null;
    }
    if (!isClosed) {
      isClosed = true;
      try (memory) {
        result.close();
      }
      metrics.addCalls(calls.drain());
    }
  }

  private @Nullable VectorSchemaRoot pull() throws EngineException {
    if (isClosed) {
      return null;
    }
    if (batchesBeforeFailure-- == 0) {
      throw new EngineException("a test has stopped the engine");
    }
    long start = System.nanoTime();
    VectorSchemaRoot batch = result.next();
    metrics.engineTime().add(System.nanoTime() - start);
    if (batch == null) {
      OperatorProfile profile = result.profile();
      close();
      task.taskMetrics().inputMetrics().incBytesRead(profile.usage().bytesRead());
      task.taskMetrics().incDiskBytesSpilled(profile.usage().peakSpill());
      atEnd.accept(profile);
    }
    return batch;
  }
}
