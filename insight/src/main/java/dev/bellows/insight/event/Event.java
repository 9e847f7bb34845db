package dev.bellows.insight.event;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The part of one of Spark's events that the model needs. Times are epoch milliseconds. */
public sealed interface Event {
  /** Stands for an id or a time that the event does not give. */
  long NONE = -1;

  record LogStarted(String sparkVersion) implements Event {}

  record ApplicationStarted(String id, String name, long time) implements Event {}

  record ApplicationEnded(long time) implements Event {}

  record Configured(Map<String, String> settings) implements Event {}

  record ExecutorAdded(String id, int cores, long time) implements Event {}

  record ExecutorRemoved(String id, long time) implements Event {}

  record JobStarted(int id, String name, List<Integer> stageIds, long queryId, long time)
      implements Event {}

  record JobEnded(int id, Optional<String> failure, long time) implements Event {}

  record StageSubmitted(StageFacts stage) implements Event {}

  record StageCompleted(StageFacts stage) implements Event {}

  record TaskEnded(int stageId, int stageAttempt, Task task, Outcome outcome) implements Event {}

  /**
   * A SQL execution has started.
   *
   * @param rootId the execution that this one is part of, or its own id
   * @param explanation the text of {@code explain()}, which only an application with Bellows needs
   */
  record QueryStarted(
      long id, long rootId, String description, PlanNode plan, String explanation, long time)
      implements Event {}

  record QueryReplanned(long id, PlanNode plan, String explanation) implements Event {}

  /** SQL metrics that the driver set, by their ids. */
  record QueryMeasured(long id, Map<Long, Long> metrics) implements Event {}

  record QueryEnded(long id, long time) implements Event {}
}
