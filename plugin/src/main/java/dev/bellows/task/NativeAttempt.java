package dev.bellows.task;

import dev.bellows.callback.CallCounts;
import dev.bellows.callback.SparkCallback;
import dev.bellows.columnar.Batch;
import dev.bellows.columnar.Block;
import dev.bellows.columnar.BlockBuffer;
import dev.bellows.engine.Callback;
import dev.bellows.engine.Engine;
import dev.bellows.engine.EngineException;
import dev.bellows.engine.OperatorProfile;
import dev.bellows.engine.Request;
import dev.bellows.engine.plan.Input;
import dev.bellows.engine.plan.Tactic;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.exchange.BlockSplitter;
import dev.bellows.replay.Accumulators;
import dev.bellows.replay.ForcedReplay;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One task's attempt to run a {@link NativePlan} over its open inputs.
 *
 * <p>The task calls {@link #open}, and then {@link #start} or {@link #whole} once. Where one of
 * them gives nothing, the reason is in the log, the attempt is closed, the accumulators of its
 * functions are as they were, and the task must replay. A kill and a fetch failure are Spark's to
 * handle, and are thrown. Else the task closes the attempt when it has read what it wants.
 */
final class NativeAttempt implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(NativeAttempt.class);

  /** What a task takes from a run before it gives anything to its own reader. */
  interface Prefix<T> {
    T read(EngineRun run) throws EngineException;
  }

  /** Ends an attempt that a second run would not save. */
  private static final class Abandoned extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Abandoned(String reason) {
      super(reason);
    }
  }

  private final NativePlan plan;
  private final TaskContext task;
  private final Request.Cores cores;
  private final Engine engine;
  private final TaskInputs sources;
  private final List<Input> inputs;
  private final ForcedReplay.Failure forced;
  private final Accumulators beforeRun;
  private final CallCounts calls = new CallCounts();
  private @Nullable Request latest;
  private @Nullable EngineRun running;

  private NativeAttempt(
      NativePlan plan,
      TaskContext task,
      Request.Cores cores,
      Engine engine,
      TaskInputs sources,
      ForcedReplay.Failure forced) {
    this.plan = plan;
    this.task = task;
    this.cores = cores;
    this.engine = engine;
    this.sources = sources;
    this.forced = forced;
    inputs = sources.open(engine);
    beforeRun = new Accumulators(task);
  }

  /** Reads what must be read before the engine starts. The attempt owns the sources. */
  static Optional<NativeAttempt> open(
      NativePlan plan, TaskContext task, Request.Cores cores, TaskInputs sources) {
    Optional<Engine> engine = SharedEngine.get();
    if (engine.isEmpty()) {
      return Optional.empty();
    }
    ForcedReplay.Failure forced = ForcedReplay.failureOf(task);
    if (forced == ForcedReplay.Failure.AT_ONCE) {
      return Optional.empty();
    }
    NativeAttempt attempt = null;
    try {
      attempt = new NativeAttempt(plan, task, cores, engine.get(), sources, forced);
    } catch (Exception e) { // Spark throws checked exceptions without declaring them.
      // The replay gives the rows before an input's error, which may be all that are wanted.
      announceReplay(task, e);
    } finally {
      if (attempt == null) {
        sources.close();
      }
    }
    return Optional.ofNullable(attempt);
  }

  /** Whether the result is known to have no rows, so that nothing need be started. */
  boolean isEmpty() {
    boolean empty = plan.needsInput() && inputRows() == 0;
    if (empty) {
      plan.metrics().skippedBytes().add(sources.fileBytes());
    }
    return empty;
  }

  long inputRows() {
    return inputs.stream().mapToLong(Input::rows).sum();
  }

  /** Gives the whole result, unless it has more rows than this, and closes the attempt. */
  Optional<BlockBuffer> whole(long mostRows) {
    return whole(mostRows, block -> block);
  }

  /** The buffer gets what {@code store} makes of each block. */
  Optional<BlockBuffer> whole(long mostRows, UnaryOperator<Block> store) {
    BlockBuffer buffer = BlockBuffer.of(task);
    try {
      if (isEmpty()) {
        return Optional.of(buffer);
      }
      Optional<BlockBuffer> result = start(run -> fill(buffer, run, mostRows, store));
      if (result.isEmpty()) {
        buffer.clear();
      }
      plan.metrics().rows().add(buffer.rows());
      return result;
    } finally {
      close();
    }
  }

  /** Runs the plan as far as the prefix reads it, a second time if wider decimals could help. */
  <T> Optional<T> start(Prefix<T> prefix) {
    try {
      checkFanOut();
      Request request = request(choose(), inputs, batchRows());
      beforeRun.restore();
      try {
        return Optional.of(prefix.read(launchPlan(request)));
      } catch (EngineException e) {
        stop();
        beforeRun.restore();
        return Optional.of(prefix.read(withoutShortcuts(e)));
      }
    } catch (EngineException | UnsupportedPlanException | Abandoned | CancellationException e) {
      close();
      beforeRun.restore();
      announceReplay(task, e);
      return Optional.empty();
    }
  }

  /** Runs the plan from its start with no shortcuts, or throws if that would change nothing. */
  EngineRun withoutShortcuts(EngineException failure) throws EngineException {
    Request failed = Objects.requireNonNull(latest);
    if (task.fetchFailed().isDefined()
        || forced != ForcedReplay.Failure.NONE
        || !Engine.takesShortcuts(failed)) {
      throw failure;
    }
    return launchPlan(failed.with(Tactic.CAUTIOUS));
  }

  /** Runs the plan as it last ran. With the same memory and one core, it gives the same batches. */
  EngineRun again() throws EngineException {
    stop();
    Request same = Objects.requireNonNull(latest);
    return launch(same, EngineMemory.reserveUpTo(task, same.memoryBytes()));
  }

  /** Ends the run that is under way, if one is. */
  void stop() {
    if (running != null) {
      running.close();
      running = null;
    }
  }

  @Override
  public void close() {
    try (sources) {
      stop();
    }
  }

  /** Logs why the task replays. Throws instead if the failure is Spark's to handle. */
  static void announceReplay(TaskContext task, Exception cause) {
    task.killTaskIfInterrupted();
    if (cause instanceof CancellationException) {
      throw new TaskKilledException("interrupted");
    }
    if (task.fetchFailed().isDefined()) {
      Platform.throwException(task.fetchFailed().get());
    }
    if (cause instanceof TaskKilledException || cause instanceof InterruptedException) {
      Platform.throwException(cause);
    }
    LOG.warn(
        "Bellows replays stage {} partition {}: {}{}",
        task.stageId(),
        task.partitionId(),
        cause instanceof UnsupportedPlanException ? "the engine does not support " : "",
        cause.getMessage());
  }

  /** Packs each batch for its destination while the batch is still in the processor's cache. */
  private BlockBuffer fill(
      BlockBuffer buffer, EngineRun run, long mostRows, UnaryOperator<Block> store)
      throws EngineException {
    buffer.clear();
    BlockSplitter splitter = plan.splitter(task);
    while (buffer.rows() <= mostRows) {
      try (VectorSchemaRoot batch = run.next()) {
        if (batch == null) {
          return buffer;
        }
        splitter
            .split(Batch.of(batch, plan.types()))
            .forEach(block -> buffer.add(store.apply(block)));
      }
    }
    throw new Abandoned("a join multiplies its rows, and stages give those as they are read");
  }

  private void checkFanOut() throws EngineException {
    FanOutProbe probe = plan.fanOut();
    Optional<List<Input>> heads =
        probe == null || inputRows() < 2L * FanOutProbe.SAMPLED_ROWS
            ? Optional.empty()
            : sources.heads(FanOutProbe.SAMPLED_ROWS, engine);
    if (probe != null
        && heads.isPresent()
        && ask(
            probe.count(),
            heads.get(),
            row -> (Long) row.getVector(0).getObject(0) > FanOutProbe.mostRows(inputs.size()))) {
      throw new Abandoned("a join multiplies its rows, which Spark's gives in order with no sort");
    }
  }

  private EncodedTranslation choose() throws EngineException {
    AdaptiveAggregate adaptive = plan.adaptive();
    if (adaptive == null
        || !adaptive.isWorthProbing(inputs)
        || !ask(adaptive.probe(), inputs, adaptive::bypasses)) {
      return plan.program();
    }
    plan.metrics().bypasses().add(1L);
    return adaptive.bypass();
  }

  /** Runs a program that gives one row. */
  private boolean ask(
      EncodedTranslation probe, List<Input> rows, Function<VectorSchemaRoot, Boolean> test)
      throws EngineException {
    Request request = request(probe, rows, 2).with(Tactic.CAUTIOUS);
    try (EngineRun run = launch(request, reserve(rows));
        VectorSchemaRoot row = run.next()) {
      return row != null && test.apply(row);
    }
  }

  private int batchRows() {
    return forced == ForcedReplay.Failure.AFTER_FIRST_BATCH
        ? ForcedReplay.BATCH_ROWS
        : plan.batchRows(inputs, task);
  }

  /** Its memory is filled in when it is launched. */
  private Request request(EncodedTranslation program, List<Input> rows, int batchRows) {
    List<Callback> callbacks =
        program.calls().stream()
            .<Callback>map(call -> new SparkCallback(call, task, calls))
            .toList();
    return new Request(
        program.plan().decode(),
        rows,
        callbacks,
        cores,
        Tactic.OPTIMISTIC,
        0,
        batchRows,
        () -> task.isInterrupted() || task.isCompleted());
  }

  private EngineMemory reserve(List<Input> rows) throws EngineException {
    return EngineMemory.reserve(
        task,
        new EngineMemory.Need(
            cores,
            plan.holdsRows(),
            rows.stream().mapToLong(Input::rows).sum(),
            plan.rowBytes(rows)));
  }

  private EngineRun launchPlan(Request request) throws EngineException {
    stop();
    EngineMemory memory = reserve(inputs);
    latest = request.withMemory(memory.getUsed());
    EngineRun run = launch(latest, memory);
    run.shareMemory(cores);
    run.atEnd(this::record);
    if (forced == ForcedReplay.Failure.AFTER_FIRST_BATCH) {
      run.failAfterFirstBatch();
    }
    return run;
  }

  private EngineRun launch(Request request, EngineMemory memory) throws EngineException {
    Request sized = request.memoryBytes() > 0 ? request : request.withMemory(memory.getUsed());
    try {
      running =
          new EngineRun(
              engine.start(sized), memory, sized.batchRows(), task, plan.metrics(), calls);
      return running;
    } catch (EngineException | RuntimeException e) {
      memory.close();
      throw e;
    }
  }

  private void record(OperatorProfile profile) {
    task.taskMetrics()
        .inputMetrics()
        .incRecordsRead(
            inputs.stream().filter(Input.Parquet.class::isInstance).mapToLong(Input::rows).sum());
    plan.metrics().addRun(profile, sources.fileBytes());
    if (LOG.isDebugEnabled()) {
      LOG.debug("Stage {} partition {}:\n{}", task.stageId(), task.partitionId(), profile.toText());
    }
  }
}
