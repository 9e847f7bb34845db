package dev.bellows.task;

import com.google.common.collect.Iterators;
import dev.bellows.columnar.Batch;
import dev.bellows.columnar.Block;
import dev.bellows.columnar.BlockBuffer;
import dev.bellows.columnar.Blocks;
import dev.bellows.columnar.RowFingerprint;
import dev.bellows.engine.EngineException;
import dev.bellows.exchange.BlockSplitter;
import dev.bellows.exchange.Router;
import dev.bellows.interop.Scala;
import dev.bellows.replay.GivenRows;
import dev.bellows.replay.LateReplay;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.util.TaskCompletionListener;
import org.apache.spark.util.UninterruptibleThread;
import org.jspecify.annotations.Nullable;

/**
 * The engine's batches as they are, computed as the task's reader asks for them.
 *
 * <p>A batch is valid until the next is taken, {@link #hasNext} says no, or the task ends. The
 * reader frees nothing, and may stop at any time: the engine computes nothing unasked, and the end
 * of the task closes it. A thread other than the task's, such as the one that feeds {@code
 * RDD.pipe}, may outlive the task. It gets copies on the heap, and an exception once the task is
 * over.
 *
 * <p>The first batch is the <b>commit point</b>. If the engine fails after it, the rest of the rows
 * come from Spark's operators, as the {@link LateReplay} says. If another part of the task needs
 * the engine's memory, the rest of its result is moved to a buffer that can spill.
 */
final class StreamedOutput implements Iterator<Batch> {
  private final NativeAttempt attempt;
  private final NativePlan plan;
  private final LateReplay lateReplay;
  private final Supplier<scala.collection.Iterator<InternalRow>> replay;
  private final TaskContext task;

  /** Another thread may read while the task's own asks for memory, or ends. */
  private final ReentrantLock lock = new ReentrantLock();

  // The rows come from these five, in this order.
  private Iterator<Batch> copied = Collections.emptyIterator();
  private @Nullable VectorSchemaRoot ready;
  private @Nullable EngineRun run;
  private Iterator<Batch> buffered = Collections.emptyIterator();
  private @Nullable Exception failure;

  private @Nullable VectorSchemaRoot lent;
  private final Tally taken = new Tally();

  private StreamedOutput(
      NativeAttempt attempt,
      NativePlan plan,
      LateReplay lateReplay,
      Supplier<scala.collection.Iterator<InternalRow>> replay,
      TaskContext task) {
    this.attempt = attempt;
    this.plan = plan;
    this.lateReplay = lateReplay;
    this.replay = replay;
    this.task = task;
  }

  /** Computes the first batch. Gives nothing if that fails, and the task must replay. */
  static Optional<Iterator<Batch>> start(
      NativeAttempt attempt,
      NativePlan plan,
      LateReplay lateReplay,
      Supplier<scala.collection.Iterator<InternalRow>> replay,
      TaskContext task) {
    if (attempt.isEmpty()) {
      attempt.close();
      return Optional.of(Collections.emptyIterator());
    }
    StreamedOutput output = new StreamedOutput(attempt, plan, lateReplay, replay, task);
    task.addTaskCompletionListener((TaskCompletionListener) ended -> output.close());
    output.lock.lock();
    try {
      return attempt.start(
          run -> {
            output.ready = output.counted(run.next());
            output.readFrom(run);
            return output;
          });
    } finally {
      output.lock.unlock();
    }
  }

  @Override
  public boolean hasNext() {
    lock.lock();
    try {
      if (task.isCompleted()) {
        throw new TaskKilledException("the task has ended");
      }
      if (copied.hasNext()) {
        return true;
      }
      if (ready == null) {
        ready = pull();
      }
      while (ready == null && !buffered.hasNext()) {
        if (failure == null) {
          close();
          return false;
        }
        Exception cause = failure;
        failure = null;
        buffered = Blocks.onHeap(rest(cause), plan.types());
      }
      return true;
    } finally {
      lock.unlock();
    }
  }

  @Override
  public Batch next() {
    lock.lock();
    try {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      // Spark runs every task on a thread of this class.
      if (ready != null && !(Thread.currentThread() instanceof UninterruptibleThread)) {
        try (VectorSchemaRoot batch = ready) {
          ready = null;
          List<Block> blocks = packer().split(Batch.of(batch, plan.types()));
          copied = Blocks.onHeap(blocks.iterator(), plan.types());
        }
      }
      if (copied.hasNext()) {
        return copied.next();
      }
      if (lent != null) {
        lent.close();
      }
      lent = ready;
      ready = null;
      return lent == null ? buffered.next() : Batch.of(lent, plan.types());
    } finally {
      lock.unlock();
    }
  }

  private void readFrom(EngineRun started) {
    run = started;
    started.memory().onDemand(this::moveToBuffer);
  }

  /** Null once the engine has ended, or failed. */
  private @Nullable VectorSchemaRoot pull() {
    if (run == null) {
      return null;
    }
    try {
      VectorSchemaRoot batch;
      try {
        batch = run.next();
      } catch (EngineException e) {
        batch = resumeWithWideDecimals(e).next();
      }
      if (batch != null) {
        return counted(batch);
      }
    } catch (EngineException | CancellationException e) {
      failure = e;
    }
    run = null;
    attempt.stop();
    return null;
  }

  private EngineRun resumeWithWideDecimals(EngineException cause) throws EngineException {
    if (lateReplay != LateReplay.BY_POSITION) {
      throw cause;
    }
    EngineRun wide = attempt.withoutShortcuts(cause);
    if (!read(wide, batch -> {}).isSameAs(taken)) {
      throw cause;
    }
    readFrom(wide);
    return wide;
  }

  private @Nullable VectorSchemaRoot counted(@Nullable VectorSchemaRoot batch) {
    if (batch != null) {
      taken.add(Batch.of(batch, plan.types()));
      plan.metrics().rows().add(batch.getRowCount());
    }
    return batch;
  }

  private void moveToBuffer() {
    // It cannot while it is itself the one who asks.
    if (lock.isHeldByCurrentThread() || !lock.tryLock()) {
      return;
    }
    try {
      if (run != null) {
        BlockBuffer buffer = BlockBuffer.of(task);
        BlockSplitter packer = packer();
        while (run != null) {
          try (VectorSchemaRoot batch = pull()) {
            if (batch != null) {
              packer.split(Batch.of(batch, plan.types())).forEach(buffer::add);
            }
          }
        }
        buffered = Blocks.onHeap(BufferedOutput.once(buffer), plan.types());
      }
    } finally {
      lock.unlock();
    }
  }

  /** The rows of Spark's operators that the engine has not given. */
  private Iterator<Block> rest(Exception cause) {
    NativeAttempt.announceReplay(task, cause);
    plan.metrics().replays().add(1L);
    if (lateReplay == LateReplay.BY_POSITION) {
      attempt.close();
      return packer().split(skipTaken(Scala.iterator(replay.get()), cause));
    }
    BlockBuffer given = givenAgain(cause);
    attempt.close();
    Iterator<Block> rest =
        GivenRows.subtract(given, packer().split(Scala.iterator(replay.get())), plan.types(), task);
    given.clear();
    return rest;
  }

  private Iterator<InternalRow> skipTaken(Iterator<InternalRow> rows, Exception cause) {
    for (long skipped = 1; skipped < taken.rows && rows.hasNext(); skipped++) {
      rows.next();
    }
    Iterator<Batch> last = Blocks.onHeap(packer().split(Iterators.limit(rows, 1)), plan.types());
    if (!last.hasNext() || RowFingerprint.of(last.next(), plan.types(), 0, 0) != taken.lastRow) {
      throw new IllegalStateException(
          "Bellows cannot replay this task, because Spark's operators do not give the rows that the engine gave. Have its files changed?",
          cause);
    }
    return rows;
  }

  /** Keeping a copy of all that is given would cost every task, for the sake of a rare one. */
  private BlockBuffer givenAgain(Exception cause) {
    BlockBuffer given = BlockBuffer.of(task);
    BlockSplitter packer = packer();
    try {
      if (read(attempt.again(), batch -> packer.split(batch).forEach(given::add)).isSameAs(taken)) {
        return given;
      }
    } catch (EngineException | CancellationException e) {
      task.killTaskIfInterrupted();
      cause.addSuppressed(e);
    }
    throw new IllegalStateException(
        "Bellows cannot replay this task, because a second run of the engine does not give the rows that the first gave. Have its files changed?",
        cause);
  }

  /** Reads as many rows of a second run as were taken of the first. */
  private Tally read(EngineRun second, Consumer<Batch> reader) throws EngineException {
    Tally tally = new Tally();
    while (tally.rows < taken.rows) {
      try (VectorSchemaRoot root = second.next()) {
        if (root == null) {
          break;
        }
        Batch batch = Batch.of(root, plan.types());
        tally.add(batch);
        reader.accept(batch);
      }
    }
    return tally;
  }

  private BlockSplitter packer() {
    return new BlockSplitter(plan.types(), Router.SINGLE, 0);
  }

  @SuppressWarnings("try") // They are named only to be closed.
  private void close() {
    lock.lock();
    try (attempt;
        VectorSchemaRoot first = ready;
        VectorSchemaRoot second = lent) {
      ready = null;
      lent = null;
      run = null;
      failure = null;
      buffered = Collections.emptyIterator();
    } finally {
      lock.unlock();
    }
  }

  /** A count of batches' rows, and a hash of a few in each, by which two runs are compared. */
  private final class Tally {
    private long rows;
    private long lastRow;
    private long sample;

    void add(Batch batch) {
      if (batch.rows() > 0) {
        rows += batch.rows();
        lastRow = RowFingerprint.of(batch, plan.types(), batch.rows() - 1, 0);
        sample = RowFingerprint.of(batch, plan.types(), batch.rows() / 2, sample + lastRow);
      }
    }

    boolean isSameAs(Tally other) {
      return rows == other.rows && sample == other.sample;
    }
  }
}
