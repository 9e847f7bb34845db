package dev.bellows.interop;

import dev.bellows.engine.plan.UnsupportedPlanException;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.unsafe.Platform;

/**
 * Reflection into an optional library. Each member is looked up once for each class, and one that
 * is missing throws {@link UnsupportedPlanException}.
 */
public final class Members {
  private static final ClassValue<Map<Object, Optional<AccessibleObject>>> FOUND =
      new ClassValue<>() {
        @Override
        protected Map<Object, Optional<AccessibleObject>> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  private Members() {}

  /** Whether it is the class of this name that Bellows sees too, and not one of another loader. */
  public static boolean isVisibleClass(Class<?> type, String name) {
    try {
      return type.getName().equals(name) && Class.forName(name) == type;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  /** Calls the method that has one of these names, and takes so many arguments. */
  public static Object call(Object owner, List<String> names, Object... arguments) {
    Method method =
        find(
            owner,
            List.of(names, arguments.length),
            names.get(0) + "()",
            Class::getDeclaredMethods,
            any -> names.contains(any.getName()) && any.getParameterCount() == arguments.length);
    try {
      return method.invoke(owner, arguments);
    } catch (InvocationTargetException e) {
      Platform.throwException(e.getCause());
      throw new AssertionError(e);
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  public static Object field(Object owner, String name) {
    Field field =
        find(owner, name, name, Class::getDeclaredFields, any -> any.getName().equals(name));
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  @SuppressWarnings("unchecked") // A key is of one kind of member.
  private static <M extends AccessibleObject> M find(
      Object owner, Object key, String name, Function<Class<?>, M[]> members, Predicate<M> test) {
    return (M)
        FOUND
            .get(owner.getClass())
            .computeIfAbsent(
                key,
                absent ->
                    Stream.<Class<?>>iterate(
                            owner.getClass(), Objects::nonNull, Class::getSuperclass)
                        .flatMap(type -> Stream.of(members.apply(type)))
                        .filter(member -> test.test(member) && member.trySetAccessible())
                        .findFirst()
                        .map(AccessibleObject.class::cast))
            .orElseThrow(
                () ->
                    new UnsupportedPlanException(
                        "this version of %s, which lacks %s"
                            .formatted(owner.getClass().getName(), name)));
  }
}
