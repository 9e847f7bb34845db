package dev.bellows.translate;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.types.ObjectType;

/** Collects the entries of each family of functions, and finds the one for a call. */
final class FunctionEntries {
  private final List<FunctionEntry<?>> all = new ArrayList<>();
  private final Map<String, List<FunctionEntry<?>>> byKey = new HashMap<>();

  <E extends Expression> FunctionEntry<E> add(Class<E> kind) {
    return add(kind.getName(), new FunctionEntry<>(kind, Optional.of(kind)));
  }

  /** For a class that some Spark lacks. */
  FunctionEntry<Expression> add(String className) {
    return add(className, new FunctionEntry<>(Expression.class, Optional.empty()));
  }

  /** For a function that Spark replaces with a call of a static method, or of a Scala object's. */
  FunctionEntry<StaticInvoke> addStaticInvoke(String className, String method) {
    return add(key(className, method), new FunctionEntry<>(StaticInvoke.class, Optional.empty()));
  }

  /** For a function that Spark replaces with a call of an evaluator's method. */
  FunctionEntry<Invoke> addInvoke(String className, String method) {
    return add(key(className, method), new FunctionEntry<>(Invoke.class, Optional.empty()));
  }

  List<FunctionEntry<?>> all() {
    return List.copyOf(all);
  }

  /** The first that applies. */
  Optional<FunctionEntry<?>> find(Expression call) {
    return byKey.getOrDefault(keyOf(call), List.of()).stream()
        .filter(entry -> entry.appliesTo(call))
        .findFirst();
  }

  private <E extends Expression> FunctionEntry<E> add(String key, FunctionEntry<E> entry) {
    all.add(entry);
    byKey.computeIfAbsent(key, unused -> new ArrayList<>()).add(entry);
    return entry;
  }

  private static String keyOf(Expression call) {
    if (call instanceof StaticInvoke method) {
      return key(method.staticObject().getName(), method.functionName());
    }
    if (call instanceof Invoke method
        && method.targetObject().dataType() instanceof ObjectType target) {
      return key(target.cls().getName(), method.functionName());
    }
    return call.getClass().getName();
  }

  private static String key(String className, String method) {
    return (className.endsWith("$") ? className : className + "$") + method;
  }
}
