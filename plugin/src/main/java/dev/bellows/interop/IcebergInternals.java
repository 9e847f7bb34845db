package dev.bellows.interop;

import dev.bellows.engine.plan.UnsupportedPlanException;
import java.lang.reflect.Method;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.common.DynFields;
import org.apache.iceberg.common.DynMethods;

/** Iceberg's scans and writes are not public, and only they know what was planned. */
public final class IcebergInternals {
  private IcebergInternals() {}

  /** The columns that a scan or its partition reads. Before Spark 4.1 it has the second name. */
  public static Schema projection(Object owner) {
    return (Schema) get(owner, "projection", "expectedSchema");
  }

  public static Object get(Object owner, String... names) {
    for (Class<?> type = owner.getClass(); type != null; type = type.getSuperclass()) {
      for (Method method : type.getDeclaredMethods()) {
        if (List.of(names).contains(method.getName()) && method.getParameterCount() == 0) {
          return DynMethods.builder(method.getName()).hiddenImpl(type).build(owner).invoke();
        }
      }
    }
    throw new UnsupportedPlanException("this version of Iceberg, which lacks " + names[0] + "()");
  }

  /** A field of the object's class or of the one that it extends. */
  @SuppressWarnings("TypeParameterUnusedInFormals") // The caller knows the field.
  public static <T> T field(Object owner, String name) {
    return DynFields.builder()
        .hiddenImpl(owner.getClass(), name)
        .hiddenImpl(owner.getClass().getSuperclass(), name)
        .<T>build(owner)
        .get();
  }
}
