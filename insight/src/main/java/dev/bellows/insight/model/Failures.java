package dev.bellows.insight.model;

import dev.bellows.insight.event.Event;
import dev.bellows.insight.event.Task;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Groups failed tasks by their reasons, leaving numbers aside. */
final class Failures {
  private static final int MAX_REASONS = 50;
  private static final String OTHERS = "other reasons";
  private static final Pattern NUMBER = Pattern.compile("\\d+");

  private final Map<String, Failure> byReason = new LinkedHashMap<>();

  void add(Event.TaskEnded event) {
    String reason = Secrets.excerpt(event.outcome().reason());
    String key = NUMBER.matcher(reason).replaceAll("0");
    if (byReason.size() >= MAX_REASONS && !byReason.containsKey(key)) {
      key = OTHERS;
      reason = OTHERS;
    }
    Task task = event.task();
    byReason.merge(
        key,
        new Failure(reason, 1, task.millis(), event.stageId(), task.id(), task.executor()),
        (first, next) ->
            new Failure(
                first.reason(),
                first.tasks() + 1,
                first.taskMillis() + next.taskMillis(),
                first.firstStage(),
                first.firstTask(),
                first.executor()));
  }

  List<Failure> commonestFirst() {
    return byReason.values().stream()
        .sorted(Comparator.comparingLong(Failure::tasks).reversed())
        .toList();
  }
}
