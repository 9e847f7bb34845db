package dev.bellows.execution;

import dev.bellows.engine.EngineException;
import dev.bellows.engine.Request;
import dev.bellows.settings.Capacity;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;

/**
 * The memory of one native run, reserved in Spark's off-heap pool. Spark makes room for it as for
 * any operator, and may give less, or make it wait, when other tasks need theirs.
 */
final class EngineMemory extends MemoryConsumer implements AutoCloseable {
  /** With less, the engine cannot hold the buffers that it spills with. */
  private static final long MIN_BYTES = 16L << 20;

  private EngineMemory(TaskContext task) {
    super(task.taskMemoryManager(), task.taskMemoryManager().pageSizeBytes(), MemoryMode.OFF_HEAP);
  }

  static EngineMemory reserve(TaskContext task, Request.Cores cores) throws EngineException {
    Capacity capacity = Capacity.of(SparkEnv.get().conf());
    EngineMemory memory = new EngineMemory(task);
    long granted =
        memory.acquireMemory(
            capacity.memoryBytes() / (cores == Request.Cores.ALL ? 1 : capacity.cores()));
    if (granted < MIN_BYTES) {
      memory.close();
      throw new EngineException(
          "Spark has only " + (granted >> 20) + " MiB of off-heap memory to give");
    }
    return memory;
  }

  /** A run cannot shrink once it has started. */
  @Override
  public long spill(long size, MemoryConsumer trigger) {
    return 0;
  }

  @Override
  public void close() {
    freeMemory(getUsed());
  }
}
