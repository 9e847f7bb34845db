package dev.bellows.optimizer.join;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds a cheap order that has no cross join. */
final class JoinSearch {
  /** Every order of so many parts is tried, in 3 to this power steps. */
  private static final int MAX_EXHAUSTIVE = 8;

  private JoinSearch() {}

  /** Empty if equalities do not link all inputs. */
  static Optional<JoinTree> cheapest(int inputs, JoinCosts costs) {
    List<JoinTree> parts =
        new ArrayList<>(IntStream.range(0, inputs).mapToObj(costs::input).toList());
    while (parts.size() > MAX_EXHAUSTIVE) {
      Optional<JoinTree> next = mostShrinking(parts, costs);
      if (next.isEmpty()) {
        return next;
      }
      long joined = next.get().inputs();
      parts.removeIf(part -> (part.inputs() & joined) != 0);
      parts.add(next.get());
    }
    return exhaustive(parts, costs);
  }

  /** The join that keeps the least share of its larger side. */
  private static Optional<JoinTree> mostShrinking(List<JoinTree> parts, JoinCosts costs) {
    List<JoinTree> joins = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      for (int j = 0; j < i; j++) {
        if (costs.areLinked(parts.get(i), parts.get(j))) {
          joins.add(costs.join(parts.get(i), parts.get(j)));
        }
      }
    }
    return joins.stream()
        .min(
            Comparator.comparingDouble(
                join ->
                    join.rows()
                        / Math.max(join.sides().get(0).rows(), join.sides().get(1).rows())));
  }

  private static Optional<JoinTree> exhaustive(List<JoinTree> parts, JoinCosts costs) {
    @Nullable JoinTree[] best = new JoinTree[1 << parts.size()];
    for (int set = 1; set < best.length; set++) {
      JoinTree cheapest =
          Integer.bitCount(set) == 1 ? parts.get(Integer.numberOfTrailingZeros(set)) : null;
      for (int some = (set - 1) & set; some > (set ^ some); some = (some - 1) & set) {
        JoinTree one = best[some];
        JoinTree other = best[set ^ some];
        if (one != null && other != null && costs.areLinked(one, other)) {
          JoinTree join = costs.join(one, other);
          cheapest = cheapest == null || join.cost() < cheapest.cost() ? join : cheapest;
        }
      }
      best[set] = cheapest;
    }
    return Optional.ofNullable(best[best.length - 1]);
  }
}
