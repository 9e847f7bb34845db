package dev.bellows.programs;

import java.util.List;

/**
 * The partitioning that a program has stated. Spark's own shuffles do not count: fusing drops them.
 */
record Layout(Kind kind, List<SortKey> keys) {
  static final Layout UNKNOWN = new Layout(Kind.UNKNOWN, List.of());
  static final Layout SINGLE = new Layout(Kind.SINGLE, List.of());

  enum Kind {
    UNKNOWN,
    SINGLE,
    /** By hash into a given number of partitions, so each row's partition is determined. */
    NUMBERED,
    /** By hash, into partitions that AQE may join. */
    HASHED,
    RANGES
  }

  List<String> names() {
    return SortKey.names(keys);
  }

  /** Whether the rows of each group are in one partition, so that grouping needs no shuffle. */
  boolean clusters(List<String> groupKeys) {
    return kind != Kind.UNKNOWN && groupKeys.containsAll(names());
  }

  /** What is left after an operator that needs its input clustered by these keys. */
  Layout after(List<String> groupKeys) {
    return clusters(groupKeys) ? this : UNKNOWN;
  }

  boolean fixesPartitions() {
    return kind == Kind.SINGLE || kind == Kind.NUMBERED;
  }

  /** Whether a sort of each partition sorts the whole. */
  boolean sortsWholeBy(List<SortKey> order) {
    return kind == Kind.SINGLE || (kind == Kind.RANGES && SortKey.startsWith(order, keys));
  }
}
