package dev.bellows.programs;

import java.util.List;

/**
 * The order of rows that a program has stated.
 *
 * @param keys the leading keys that are still among the columns
 * @param total there are no ties, though the keys that break them may be gone
 * @param global it holds from one partition to the next too
 */
record Order(List<SortKey> keys, boolean total, boolean global) {
  static final Order NONE = new Order(List.of(), false, false);

  boolean isStated() {
    return total || !keys.isEmpty();
  }

  Order among(List<String> names) {
    return new Order(
        keys.stream().takeWhile(key -> names.contains(key.name())).toList(), total, global);
  }
}
