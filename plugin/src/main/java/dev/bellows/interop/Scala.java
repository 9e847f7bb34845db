package dev.bellows.interop;

import java.util.List;
import java.util.Optional;
import scala.Option;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.jdk.javaapi.OptionConverters;
import scala.reflect.ClassTag;

/** Conversions between Scala's collections and Java's. */
public final class Scala {
  private Scala() {}

  public static <T> List<T> list(scala.collection.Iterable<T> items) {
    return List.copyOf(CollectionConverters.asJavaCollection(items));
  }

  public static <T> Seq<T> seq(List<? extends T> items) {
    return CollectionConverters.asScala(List.<T>copyOf(items)).toList();
  }

  public static <K, V> Map<K, V> map(java.util.Map<K, V> entries) {
    return Map.from(CollectionConverters.asScala(entries));
  }

  public static <T> Optional<T> optional(Option<T> option) {
    return OptionConverters.toJava(option);
  }

  public static <T> java.util.Iterator<T> iterator(scala.collection.Iterator<T> items) {
    return CollectionConverters.asJava(items);
  }

  public static <T> scala.collection.Iterator<T> iterator(java.util.Iterator<T> items) {
    return CollectionConverters.asScala(items);
  }

  public static <T> ClassTag<T> tag(Class<T> type) {
    return ClassTag.apply(type);
  }
}
