package dev.bellows.programs;

import static org.apache.spark.sql.functions.col;

import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.Column;

/** Nulls are the least, as is Spark's default. */
record SortKey(String name, boolean descending) {
  static List<SortKey> ascending(List<String> names) {
    return names.stream().map(name -> new SortKey(name, false)).toList();
  }

  static List<String> names(List<SortKey> keys) {
    return keys.stream().map(SortKey::name).toList();
  }

  static boolean startsWith(List<SortKey> keys, List<SortKey> prefix) {
    return keys.size() >= prefix.size() && keys.subList(0, prefix.size()).equals(prefix);
  }

  static Column[] columns(List<SortKey> keys) {
    return keys.stream()
        .map(key -> key.descending ? col(key.name).desc() : col(key.name))
        .toArray(Column[]::new);
  }

  static String code(List<SortKey> keys) {
    return keys.stream()
        .map(key -> (key.descending ? "F.desc(\"%s\")" : "\"%s\"").formatted(key.name))
        .collect(Collectors.joining(", "));
  }

  static String sql(List<SortKey> keys) {
    return keys.stream()
        .map(key -> key.name + (key.descending ? " desc" : ""))
        .collect(Collectors.joining(", "));
  }
}
