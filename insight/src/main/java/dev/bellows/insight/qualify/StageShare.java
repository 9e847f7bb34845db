package dev.bellows.insight.qualify;

import dev.bellows.insight.model.Stage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A stage's part of its query's time. Stages that overlap share theirs by their tasks' time, since
 * one may only wait for a slot.
 */
record StageShare(Stage stage, double millis) {
  static List<StageShare> of(List<Stage> stages) {
    List<List<Stage>> overlapping = new ArrayList<>();
    long end = Long.MIN_VALUE;
    for (Stage stage :
        stages.stream().sorted(Comparator.comparingLong(it -> it.span().start())).toList()) {
      if (stage.span().start() >= end) {
        overlapping.add(new ArrayList<>());
      }
      overlapping.get(overlapping.size() - 1).add(stage);
      end = Math.max(end, stage.span().end());
    }
    return overlapping.stream().flatMap(StageShare::share).toList();
  }

  /** What some of the time of its tasks comes to. */
  double ofTasks(double taskMillis) {
    return millis * Math.min(1, taskMillis / taskMillis(stage));
  }

  private static Stream<StageShare> share(List<Stage> together) {
    double rate =
        together.stream().mapToDouble(Stage::wallMillis).sum()
            / together.stream().mapToDouble(StageShare::taskMillis).sum();
    return together.stream().map(stage -> new StageShare(stage, rate * taskMillis(stage)));
  }

  private static double taskMillis(Stage stage) {
    return (double) Math.max(1, stage.work().taskMillis());
  }
}
