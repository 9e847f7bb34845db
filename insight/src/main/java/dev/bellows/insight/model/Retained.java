package dev.bellows.insight.model;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** A map of bounded size. When it is full, the fifth of its values that are worth least go. */
final class Retained<K, V> {
  private final Map<K, V> entries = new LinkedHashMap<>();
  private final int limit;
  private final ToLongFunction<V> worth;
  private final Consumer<V> onDrop;

  Retained(int limit, ToLongFunction<V> worth, Consumer<V> onDrop) {
    this.limit = limit;
    this.worth = worth;
    this.onDrop = onDrop;
  }

  void put(K key, V value) {
    if (entries.size() >= limit && !entries.containsKey(key)) {
      entries.entrySet().stream()
          .sorted(Comparator.comparingLong(entry -> worth.applyAsLong(entry.getValue())))
          .limit(Math.max(1, limit / 5))
          .map(Map.Entry::getKey)
          .toList()
          .forEach(least -> remove(least).ifPresent(onDrop));
    }
    entries.put(key, value);
  }

  Optional<V> get(K key) {
    return Optional.ofNullable(entries.get(key));
  }

  Optional<V> remove(K key) {
    return Optional.ofNullable(entries.remove(key));
  }

  boolean isEmpty() {
    return entries.isEmpty();
  }

  /** In the order in which they came. */
  Stream<V> values() {
    return entries.values().stream();
  }
}
