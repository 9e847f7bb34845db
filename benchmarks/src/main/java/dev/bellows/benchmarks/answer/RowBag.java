package dev.bellows.benchmarks.answer;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Rows in no order, to be crossed off one at a time. Values that are only close cannot be hashed,
 * so a row is found by the hash of its other cells and then by the size of its floating-point ones.
 */
final class RowBag {
  private final Map<Integer, NavigableMap<Double, Deque<AnswerRow>>> rows = new LinkedHashMap<>();
  private final Precision precision;
  private int size;

  RowBag(List<AnswerRow> contents, Precision precision) {
    this.precision = precision;
    this.size = contents.size();
    for (AnswerRow row : contents) {
      rows.computeIfAbsent(exactHash(row.cells()), hash -> new TreeMap<>())
          .computeIfAbsent(magnitude(row.cells()), magnitude -> new ArrayDeque<>(1))
          .add(row);
    }
  }

  boolean isEmpty() {
    return size == 0;
  }

  AnswerRow any() {
    return rows.values().stream()
        .flatMap(byMagnitude -> byMagnitude.values().stream())
        .flatMap(Collection::stream)
        .findFirst()
        .orElseThrow();
  }

  /** Removes one row that matches, and says whether there was one. */
  boolean remove(AnswerRow row) {
    NavigableMap<Double, Deque<AnswerRow>> byMagnitude = rows.get(exactHash(row.cells()));
    if (byMagnitude == null) {
      return false;
    }
    double magnitude = magnitude(row.cells());
    double margin = 2 * Precision.FLOAT_TOLERANCE;
    return removeFrom(byMagnitude.subMap(magnitude, true, magnitude, true).values(), row)
        || removeFrom(
            byMagnitude
                .subMap(magnitude * (1 - margin), true, magnitude * (1 + margin), true)
                .values(),
            row);
  }

  private boolean removeFrom(Collection<Deque<AnswerRow>> groups, AnswerRow row) {
    for (Deque<AnswerRow> group : groups) {
      for (Iterator<AnswerRow> candidates = group.iterator(); candidates.hasNext(); ) {
        if (precision.matches(candidates.next(), row)) {
          candidates.remove();
          size--;
          return true;
        }
      }
    }
    return false;
  }

  private static int exactHash(@Nullable Object cell) {
    if (cell instanceof List<?> cells) {
      return cells.stream().mapToInt(RowBag::exactHash).reduce(1, (a, b) -> 31 * a + b);
    }
    return cell instanceof Number ? 0 : Objects.hashCode(cell);
  }

  private static double magnitude(@Nullable Object cell) {
    if (cell instanceof List<?> cells) {
      return cells.stream().mapToDouble(RowBag::magnitude).sum();
    }
    return cell instanceof Number number && Double.isFinite(number.doubleValue())
        ? Math.abs(number.doubleValue())
        : 0;
  }
}
