package dev.bellows.settings;

import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.apache.spark.resource.ResourceProfile;
import org.apache.spark.resource.ResourceProfile$;

/** The size with which an application asks for executors. */
public final class ExecutorRequest {
  private ExecutorRequest() {}

  /**
   * Before 4.1, Spark notes the size before it starts plug-ins (SPARK-52725), though it asks for
   * executors only afterwards. This brings its notes up to date with the configuration.
   */
  public static void refresh(SparkContext context) {
    int heap = SparkContext$.MODULE$.executorMemoryInMb(context.conf());
    if (context.resourceProfileManager() == null || context.executorMemory() == heap) {
      return;
    }
    // YARN and Kubernetes read this one, a standalone master the manager's, and Mesos the
    // context's.
    ResourceProfile$.MODULE$.reInitDefaultProfile(context.conf());
    ResourceProfile current = ResourceProfile$.MODULE$.getOrCreateDefaultProfile(context.conf());
    try {
      FieldUtils.writeField(
          context.resourceProfileManager().defaultResourceProfile(),
          "executorResources",
          current.executorResources(),
          true);
      FieldUtils.writeField(context, "_executorMemory", heap, true);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(
          "Bellows cannot resize executors; set spark.memory.offHeap.size", e);
    }
  }
}
