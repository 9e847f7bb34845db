package dev.bellows.conformance.differential;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;

/**
 * Random choices that form a tree. A branch can be pruned, so that it always takes its first and
 * simplest option, while every other branch chooses as before. That is how a query shrinks.
 */
final class Choices {
  private final long id;
  private final boolean isPruned;
  private final Set<Long> pruned;
  private final List<Long> branches;
  private int draws;

  private Choices(long id, boolean isPruned, Set<Long> pruned, List<Long> branches) {
    this.id = id;
    this.isPruned = isPruned;
    this.pruned = pruned;
    this.branches = branches;
  }

  static Choices of(long seed, int index, Set<Long> pruned) {
    return new Choices(mix(seed, index), false, pruned, new ArrayList<>());
  }

  Choices branch() {
    long child = mix(id, draws++);
    boolean childIsPruned = isPruned || pruned.contains(child);
    if (!childIsPruned) {
      branches.add(child);
    }
    return new Choices(child, childIsPruned, pruned, branches);
  }

  /** The branches of the whole tree that could still be pruned, parents first. */
  List<Long> branches() {
    return List.copyOf(branches);
  }

  int below(int bound) {
    long drawn = mix(id, draws++);
    return isPruned ? 0 : Math.floorMod(drawn, bound);
  }

  /** False when pruned. */
  boolean percent(int chance) {
    return below(100) >= 100 - chance;
  }

  <T> T of(List<T> options) {
    return options.get(below(options.size()));
  }

  String of(String... options) {
    return of(List.of(options));
  }

  /** Up to that many items, each of which can be pruned away. */
  <T> List<T> some(int most, Function<Choices, T> item) {
    List<T> items = new ArrayList<>();
    for (int i = 0; i < most; i++) {
      Choices branch = branch();
      if (branch.percent(60)) {
        items.add(item.apply(branch));
      }
    }
    return items;
  }

  <T> List<T> atLeastOne(int most, Function<Choices, T> item) {
    Choices reserve = branch();
    List<T> items = some(most, item);
    return items.isEmpty() ? List.of(item.apply(reserve)) : items;
  }

  /** It goes by name, so the choice stands when other columns are pruned away. */
  Column column(List<Column> columns) {
    long drawn = mix(id, draws++);
    return columns.stream()
        .max(Comparator.comparingLong(column -> mix(drawn, column.name().hashCode())))
        .orElseThrow();
  }

  Column newColumn(Kind kind) {
    String suffix = Long.toString(Math.floorMod(mix(id, draws++), 36 * 36 * 36 * 36), 36);
    return new Column(kind.word() + "_" + suffix, kind);
  }

  private static long mix(long seed, long value) {
    return new SplittableRandom(new SplittableRandom(seed).nextLong() ^ value).nextLong();
  }
}
