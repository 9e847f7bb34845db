package dev.bellows.interop;

import dev.bellows.engine.plan.UnsupportedPlanException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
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
    for (Class<?> type : classesOf(owner)) {
      for (Method method : type.getDeclaredMethods()) {
        if (List.of(names).contains(method.getName()) && method.getParameterCount() == 0) {
          return DynMethods.builder(method.getName()).hiddenImpl(type).build(owner).invoke();
        }
      }
    }
    throw new UnsupportedPlanException("this version of Iceberg, which lacks " + names[0] + "()");
  }

  @SuppressWarnings("TypeParameterUnusedInFormals") // The caller knows the field.
  public static <T> T field(Object owner, String name) {
    DynFields.Builder field = DynFields.builder();
    classesOf(owner).forEach(type -> field.hiddenImpl(type, name));
    return field.<T>build(owner).get();
  }

  private static List<Class<?>> classesOf(Object owner) {
    return Stream.<Class<?>>iterate(owner.getClass(), Objects::nonNull, Class::getSuperclass)
        .toList();
  }
}
