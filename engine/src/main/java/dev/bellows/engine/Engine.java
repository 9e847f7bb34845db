package dev.bellows.engine;

import dev.bellows.engine.plan.Input;
import dev.bellows.engine.plan.Tactic;
import dev.bellows.engine.sql.SqlWriter;
import dev.bellows.engine.sql.SqlWriter.BuildSide;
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
   * Takes a database for a plan, which then runs as its result is pulled.
   *
   * @throws dev.bellows.engine.plan.UnsupportedPlanException before anything has run
   */
  public ResultStream start(Request request) throws EngineException {
    SqlWriter.Query sql = sql(request);
    try {
      Instance instance = take(request.cores());
      try {
        instance.limitMemory(request.memoryBytes());
        instance.allowOnly(OptimizerRule.allowed(request.inputs(), sql, buildSide(request)));
        if (request.inputs().stream().anyMatch(input -> input.rows() == Input.Batches.MANY_ROWS)) {
          // Spark would count for this input all that Hadoop has ever read on the thread.
          instance.replaceThread();
        }
        Query.Lender lender =
            (used, isSound) -> {
              if (isSound) {
                pool(request.cores()).push(used);
              } else {
                used.close();
              }
            };
        return new ResultStream(
            request, new Query(request, sql, instance, lender, allocator), instance.thread());
      } catch (SQLException | RuntimeException e) {
        instance.close();
        throw e;
      }
    } catch (SQLException e) {
      throw new EngineException("the engine refused to start a run: " + e.getMessage(), e);
    }
  }

  /** Whether a request that has failed could pass with {@link Tactic#CAUTIOUS}. */
  public static boolean takesShortcuts(Request request) {
    return !sql(request).equals(sql(request.with(Tactic.CAUTIOUS)));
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

  private static SqlWriter.Query sql(Request request) {

    return SqlWriter.write(request.plan(), request.inputs(), request.tactic(), buildSide(request));
  }

  private static BuildSide buildSide(Request request) {
    return request.inputs().stream().anyMatch(Input.Batches.class::isInstance)
        ? BuildSide.SMALLER_INPUT
        : BuildSide.OPTIMIZER;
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
