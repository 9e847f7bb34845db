package dev.bellows.conformance;

import dev.bellows.offload.PlanReport;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** How much of a set of runs was native. */
public record NativeShare(List<PlanReport> runs) {
  /** The share with every operator native and no replay. */
  public double full() {
    return share(PlanReport::isFullyNative);
  }

  /** The share that holds a native fragment, replayed or not. */
  public double any() {
    return share(run -> run.fragments() > 0);
  }

  public long replayed() {
    return runs.stream().filter(run -> run.replays() > 0).count();
  }

  /** The commonest reasons to stay on Spark, each with the number of runs that give it. */
  public String reasons(int limit) {
    return runs.stream()
        .flatMap(run -> run.fallbacks().stream().distinct())
        .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()))
        .entrySet()
        .stream()
        .sorted(
            Map.Entry.<String, Long>comparingByValue()
                .reversed()
                .thenComparing(Map.Entry.comparingByKey()))
        .limit(limit)
        .map(reason -> "%6d  %s\n".formatted(reason.getValue(), reason.getKey()))
        .collect(Collectors.joining());
  }

  private double share(Predicate<PlanReport> test) {
    return (double) runs.stream().filter(test).count() / Math.max(runs.size(), 1);
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%d runs, %.1f%% fully native, %.1f%% native with calls to Spark's code, %.1f%% with a native fragment, %d replayed",
        runs.size(),
        100 * share(run -> run.isFullyNative() && !run.callsSpark()),
        100 * share(run -> run.isFullyNative() && run.callsSpark()),
        100 * any(),
        replayed());
  }
}
