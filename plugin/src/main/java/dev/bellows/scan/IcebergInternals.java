package dev.bellows.scan;

import dev.bellows.engine.plan.UnsupportedPlanException;
import java.lang.reflect.Method;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.common.DynMethods;

/** Iceberg's scans and their partitions are not public, and only they know the planned files. */
final class IcebergInternals {
  private IcebergInternals() {}

  /**
   * The columns that a scan or its partition reads. The runtimes before Spark 4.1 have the second
   * name.
   */
  static Schema projection(Object owner) {
    return (Schema) get(owner, "projection", "expectedSchema");
  }

  static Object get(Object owner, String... names) {
    for (Class<?> type = owner.getClass(); type != null; type = type.getSuperclass()) {
      for (Method method : type.getDeclaredMethods()) {
        if (List.of(names).contains(method.getName()) && method.getParameterCount() == 0) {
          return DynMethods.builder(method.getName()).hiddenImpl(type).build(owner).invoke();
        }
      }
    }
    throw new UnsupportedPlanException("this version of Iceberg, which lacks " + names[0] + "()");
  }
}
