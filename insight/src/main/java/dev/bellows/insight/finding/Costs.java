package dev.bellows.insight.finding;

import dev.bellows.insight.model.Stage;
import dev.bellows.insight.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** What each of some stages or queries lost to one cause, costliest first. */
record Costs<T>(List<T> items, long totalMillis) {
  private static final int SHOWN = 3;

  static <T> Costs<T> of(List<T> all, ToLongFunction<T> cost) {
    List<Map.Entry<T, Long>> costly =
        all.stream()
            .map(item -> Map.entry(item, cost.applyAsLong(item)))
            .filter(entry -> entry.getValue() > 0)
            .sorted(Map.Entry.<T, Long>comparingByValue().reversed())
            .toList();
    return new Costs<>(
        costly.stream().map(Map.Entry::getKey).toList(),
        costly.stream().mapToLong(Map.Entry::getValue).sum());
  }

  /** Gives evidence of the worst few, and the change that suits the worst. */
  Optional<Finding> finding(
      Finding.Kind kind, Function<T, String> evidence, Function<T, String> change) {
    if (items.isEmpty()) {
      return Optional.empty();
    }
    List<String> lines = new ArrayList<>(items.stream().limit(SHOWN).map(evidence).toList());
    if (items.size() > SHOWN) {
      lines.add("And " + Units.count(items.size() - SHOWN) + " more.");
    }
    return Optional.of(new Finding(kind, totalMillis, lines, change.apply(items.get(0))));
  }

  static String about(Stage stage) {
    return "Stage " + stage.label() + " (" + stage.name() + "): ";
  }
}
