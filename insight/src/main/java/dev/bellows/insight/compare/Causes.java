package dev.bellows.insight.compare;

import dev.bellows.insight.model.Action;
import dev.bellows.insight.model.Operator;
import dev.bellows.insight.model.Span;
import dev.bellows.insight.model.Stage;
import dev.bellows.insight.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** What differs between two runs of a query or job, besides its time. */
final class Causes {
  private static final double MIN_RATIO = 1.25;
  private static final long MIN_BYTES = 1 << 20;
  private static final long MIN_MILLIS = 500;

  private record Measure(
      String name, ToLongFunction<Action> value, long leastChange, LongFunction<String> text) {}

  private static final List<Measure> MEASURES =
      List.of(
          new Measure("input", it -> it.work().inputBytes(), MIN_BYTES, Units::size),
          new Measure("shuffle", it -> it.work().shuffleWriteBytes(), MIN_BYTES, Units::size),
          new Measure("spill", it -> it.work().spilledBytes(), MIN_BYTES, Units::size),
          new Measure("GC", it -> it.work().gcMillis(), MIN_MILLIS, Units::time),
          new Measure("tasks", Action::tasks, 1, Units::count),
          new Measure("failed tasks", Causes::failedTasks, 1, Units::count),
          new Measure("slowest task", Causes::slowestTask, MIN_MILLIS, Units::time),
          new Measure("driver time", Causes::driverTime, MIN_MILLIS, Units::time));

  private Causes() {}

  static List<String> of(Action before, Action after) {
    List<String> causes = new ArrayList<>();
    for (Measure measure : MEASURES) {
      long was = measure.value().applyAsLong(before);
      long is = measure.value().applyAsLong(after);
      if (Math.abs(is - was) >= measure.leastChange()
          && Math.max(was, is) >= MIN_RATIO * Math.min(was, is)) {
        causes.add(
            measure.name() + " " + measure.text().apply(was) + " to " + measure.text().apply(is));
      }
    }
    onlyIn(after, before).ifPresent(names -> causes.add("plan gained " + names));
    onlyIn(before, after).ifPresent(names -> causes.add("plan lost " + names));
    return causes;
  }

  private static Optional<String> onlyIn(Action one, Action other) {
    Set<String> names = operators(one);
    names.removeAll(operators(other));
    return names.isEmpty() ? Optional.empty() : Optional.of(String.join(", ", names));
  }

  private static Set<String> operators(Action action) {
    return action.stages().stream()
        .flatMap(stage -> stage.operators().stream())
        .map(Operator::name)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static long failedTasks(Action action) {
    return action.stages().stream().mapToLong(Stage::failedTasks).sum();
  }

  private static long slowestTask(Action action) {
    return action.stages().stream().mapToLong(it -> it.succeeded().maxMillis()).max().orElse(0);
  }

  private static long driverTime(Action action) {
    return action.span().millis() - Span.covered(action.stages().stream().map(Stage::span));
  }
}
