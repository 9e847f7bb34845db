package dev.bellows.insight.model;

import dev.bellows.insight.event.Work;
import java.util.List;
import java.util.Map;

/**
 * What is known of one application. Counts and sums cover all of it, even if the recorder has let
 * go of some stages, jobs and queries.
 *
 * @param log where it was read from
 * @param gaps why the picture is partial, if it is
 * @param settings with their secrets hidden
 * @param stages in the order of their submission
 */
public record Application(
    String id,
    String name,
    String sparkVersion,
    String log,
    List<String> gaps,
    Span span,
    Counts counts,
    Work work,
    Driver driver,
    Cluster cluster,
    Map<String, String> settings,
    List<Query> queries,
    List<Job> jobs,
    List<Stage> stages,
    List<Failure> failures,
    List<Timeline.Point> timeline) {

  public record Counts(
      long sqlExecutions,
      long jobs,
      long completedStageAttempts,
      long endedTasks,
      long unsuccessfulTasks) {}

  public long millis() {
    return span.millis();
  }

  public Identity identity() {
    return new Identity(id, name, sparkVersion, log, gaps, millis());
  }

  public String setting(String key, String otherwise) {
    return settings.getOrDefault(key, otherwise);
  }
}
