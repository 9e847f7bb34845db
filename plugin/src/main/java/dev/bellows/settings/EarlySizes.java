package dev.bellows.settings;

import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.apache.spark.memory.MemoryManager;
import org.apache.spark.resource.ResourceProfile;
import org.apache.spark.resource.ResourceProfile$;

/** The sizes of memory that older Sparks note before they start plug-ins, and use only after. */
public final class EarlySizes {
  private EarlySizes() {}

  /** Brings them up to date with the configuration. */
  public static void refresh(SparkContext context) {
    try {
      refreshExecutorRequest(context);
      refreshOffHeapPool(context);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(
          "Bellows cannot resize Spark's memory; set spark.memory.offHeap.size", e);
    }
  }

  /** Before Spark 4.1 (SPARK-52725). */
  private static void refreshExecutorRequest(SparkContext context) throws IllegalAccessException {
    int heap = SparkContext$.MODULE$.executorMemoryInMb(context.conf());
    if (context.resourceProfileManager() == null || context.executorMemory() == heap) {
      return;
    }
    // YARN and Kubernetes read the first, a standalone master the second, and Mesos the third.
    ResourceProfile$.MODULE$.reInitDefaultProfile(context.conf());
    ResourceProfile current = ResourceProfile$.MODULE$.getOrCreateDefaultProfile(context.conf());
    FieldUtils.writeField(
        context.resourceProfileManager().defaultResourceProfile(),
        "executorResources",
        current.executorResources(),
        true);
    FieldUtils.writeField(context, "_executorMemory", heap, true);
  }

  /** Before Spark 4.0. The driver's pool serves the tasks of local mode. */
  private static void refreshOffHeapPool(SparkContext context) throws IllegalAccessException {
    MemoryManager memory = context.env().memoryManager();
    long size = context.conf().getSizeAsBytes(Capacity.OFF_HEAP, "0");
    if (memory != null && size > memory.maxOffHeapMemory()) {
      memory.offHeapExecutionMemoryPool().incrementPoolSize(size - memory.maxOffHeapMemory());
      FieldUtils.writeField(memory, "maxOffHeapMemory", size, true);
    }
  }
}
