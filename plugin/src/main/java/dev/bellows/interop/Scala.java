package dev.bellows.interop;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.PartialFunction;
import scala.collection.JavaConverters;
import scala.collection.immutable.Map;
import scala.collection.immutable.Map$;
import scala.concurrent.Future;
import scala.concurrent.Promise;
import scala.reflect.ClassTag;
import scala.runtime.AbstractPartialFunction;

/**
 * Conversions between Scala's types and Java's. Spark's {@code Seq} is the immutable one only from
 * Scala 2.13, so code gives that, and takes {@code scala.collection.Seq}.
 */
@SuppressWarnings("deprecation") // Scala 2.12 has no other converters.
public final class Scala {
  private Scala() {}

  public static <T> List<T> list(scala.collection.Iterable<T> items) {
    return List.copyOf(JavaConverters.asJavaCollection(items));
  }

  /** For items that may be null. */
  public static <T> Stream<T> stream(scala.collection.Iterable<T> items) {
    return JavaConverters.asJavaCollection(items).stream();
  }

  public static <T> scala.collection.immutable.List<T> seq(List<? extends T> items) {
    return JavaConverters.asScalaBuffer(List.<T>copyOf(items)).toList();
  }

  @SuppressWarnings("unchecked") // To Java, Scala 2.13's updated() gives a raw map.
  public static <K, V> Map<K, V> map(java.util.Map<K, V> entries) {
    Map<K, V> map = Map$.MODULE$.empty();
    for (java.util.Map.Entry<K, V> entry : entries.entrySet()) {
      map = map.updated(entry.getKey(), entry.getValue());
    }
    return map;
  }

  public static <K, V> java.util.Map<K, V> map(scala.collection.Map<K, V> entries) {
    return JavaConverters.mapAsJavaMap(entries);
  }

  public static <T> Optional<T> optional(Option<T> option) {
    return option.isEmpty() ? Optional.empty() : Optional.ofNullable(option.get());
  }

  public static <T> java.util.Iterator<T> iterator(scala.collection.Iterator<T> items) {
    return JavaConverters.asJavaIterator(items);
  }

  public static <T> scala.collection.Iterator<T> iterator(java.util.Iterator<T> items) {
    return JavaConverters.asScalaIterator(items);
  }

  /** The form in which Spark's trees take a rewrite. */
  public static <T> PartialFunction<T, T> rule(UnaryOperator<T> rewrite) {
    return new AbstractPartialFunction<>() {
      @Override
      public boolean isDefinedAt(T node) {
        return true;
      }

      @Override
      public T apply(T node) {
        return rewrite.apply(node);
      }
    };
  }

  /** Of work that cannot fail. */
  @SuppressWarnings("FutureReturnValueIgnored")
  public static <T extends @Nullable Object> Future<T> future(CompletableFuture<T> work) {
    Promise<T> promise = Promise.apply();
    work.thenAccept(promise::success);
    return promise.future();
  }

  public static <T> ClassTag<T> tag(Class<T> type) {
    return ClassTag.apply(type);
  }
}
