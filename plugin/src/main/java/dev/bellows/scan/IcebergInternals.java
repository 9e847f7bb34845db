package dev.bellows.scan;

import dev.bellows.engine.plan.UnsupportedPlanException;
import java.lang.reflect.Method;
import org.apache.iceberg.common.DynMethods;

/** Iceberg's scans and their partitions are not public, and only they know the planned files. */
final class IcebergInternals {
  private IcebergInternals() {}

  static Object get(Object owner, String getter) {
    for (Class<?> type = owner.getClass(); type != null; type = type.getSuperclass()) {
      for (Method method : type.getDeclaredMethods()) {
        if (method.getName().equals(getter) && method.getParameterCount() == 0) {
          return DynMethods.builder(getter).hiddenImpl(type).build(owner).invoke();
        }
      }
    }
    throw new UnsupportedPlanException("this version of Iceberg, which lacks " + getter + "()");
  }
}
