package dev.bellows.engine;

import dev.bellows.engine.plan.Input;
import dev.bellows.engine.sql.SqlWriter;
import dev.bellows.engine.sql.SqlWriter.BuildSide;
import dev.bellows.engine.sql.SqlWriter.DecimalWidth;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.arrow.c.jni.JniWrapper;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** Runs Substrait plans in an embedded DuckDB. Safe for use by many threads at once. */
public final class Engine implements AutoCloseable {
  /**
   * What the engine may use.
   *
   * @param spillDirectories with none, a run that outgrows its memory fails
   */
  public record Resources(int cores, List<Path> spillDirectories) {}

  /** DuckDB's resident size runs about a fifth over its limit. */
  private static final double LIMIT_PER_BYTE = 0.8;

  private final Resources resources;

  private final BufferAllocator allocator = new RootAllocator();
  private final Deque<Instance> idleOnOneCore = new ConcurrentLinkedDeque<>();
  private final Deque<Instance> idleOnAllCores = new ConcurrentLinkedDeque<>();
  private final AtomicInteger instancesOpened = new AtomicInteger();

  private Engine(Resources resources) {
    this.resources = resources;
  }

  /** Loads the native libraries, and fails if they do not load. */
  public static Engine open(Resources resources) throws EngineException {
    try {
      JniWrapper.get();
      Engine engine = new Engine(resources);
      // Arrow finds out only here that the JVM does not let it at native memory.
      engine.allocator.buffer(1).close();
      engine.idleOnOneCore.push(engine.take(Request.Cores.ONE));
      UnpackedLibraries.delete();
      return engine;
    } catch (SQLException | RuntimeException | LinkageError e) {
      Throwable root = e;
      while (root.getCause() != null) {
        root = root.getCause();
      }
      throw new EngineException("the native library did not load (" + root + ")", e);
    }
  }

  /** For the batches of Arrow inputs. */
  public BufferAllocator allocator() {
    return allocator;
  }

  /**
   * Runs a plan to its end.
   *
   * @throws java.util.concurrent.CancellationException if the request was cancelled
   * @throws dev.bellows.engine.plan.UnsupportedPlanException before anything has run
   */
  public OperatorProfile run(Request request, BatchSink sink) throws EngineException {
    boolean readsArrow = request.inputs().stream().anyMatch(Input.Batches.class::isInstance);
    BuildSide side = readsArrow ? BuildSide.SMALLER_INPUT : BuildSide.OPTIMIZER;
    SqlWriter.Query narrow =
        SqlWriter.write(request.plan(), request.inputs(), DecimalWidth.NARROW, side);

    try {
      return attempt(request, narrow, side, sink);
    } catch (EngineException e) {
      SqlWriter.Query full =
          SqlWriter.write(request.plan(), request.inputs(), DecimalWidth.FULL, side);
      if (full.equals(narrow)) {
        throw e;
      }
      sink.reset();
      return attempt(request, full, side, sink);
    }
  }

  /** The memory and spill space held by Arrow buffers and by databases that are not running. */
  public long bytesHeld() throws EngineException {
    long bytes = allocator.getAllocatedMemory();
    try {
      for (Instance instance : idle()) {
        bytes += instance.bytesInUse();
      }
    } catch (SQLException e) {
      throw new EngineException("the engine did not report its memory", e);
    }
    return bytes;
  }

  private OperatorProfile attempt(
      Request request, SqlWriter.Query query, BuildSide side, BatchSink sink)
      throws EngineException {
    try {
      Instance instance = take(request.cores());
      boolean succeeded = false;
      try {
        instance.set("memory_limit", Math.round(request.memoryBytes() * LIMIT_PER_BYTE) + "B");
        instance.allowOnly(OptimizerRule.allowed(request.inputs(), query, side));
        OperatorProfile profile;
        try (Run run = new Run(request, instance, allocator)) {
          profile = run.execute(query, sink);
        }
        succeeded = true;
        return profile;
      } finally {
        // An error may have disabled the database, and its text does not always say.
        if (succeeded) {
          pool(request.cores()).push(instance);
        } else {
          instance.close();
        }
      }
    } catch (SQLException e) {
      throw new EngineException("the engine refused to start a run: " + e.getMessage(), e);
    }
  }

  private Instance take(Request.Cores cores) throws SQLException {
    Instance idle = pool(cores).poll();
    if (idle != null) {
      return idle;
    }
    List<Path> directories = resources.spillDirectories();
    Optional<Path> directory =
        directories.isEmpty()
            ? Optional.empty()
            : Optional.of(directories.get(instancesOpened.getAndIncrement() % directories.size()));
    return new Instance(
        cores == Request.Cores.ONE ? 1 : resources.cores(),
        directory.map(parent -> parent.resolve("bellows-spill-" + UUID.randomUUID())));
  }

  private Deque<Instance> pool(Request.Cores cores) {
    return cores == Request.Cores.ONE ? idleOnOneCore : idleOnAllCores;
  }

  private List<Instance> idle() {
    List<Instance> idle = new ArrayList<>(idleOnOneCore);
    idle.addAll(idleOnAllCores);
    return idle;
  }

  /** Call it when no run is under way. */
  @Override
  public void close() throws EngineException {
    try {
      for (Instance instance : idle()) {
        instance.close();
      }
    } catch (SQLException e) {
      throw new EngineException("the engine did not shut down", e);
    }
  }
}
