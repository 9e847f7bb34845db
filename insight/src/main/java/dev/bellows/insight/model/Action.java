package dev.bellows.insight.model;

import dev.bellows.insight.event.Work;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * One thing that the program asked of Spark: a query with those nested in it, or a job of RDD code.
 *
 * @param queries none for RDD code
 */
public record Action(String name, Span span, List<Query> queries, List<Stage> stages) {
  /** In the order of their starts. */
  public static List<Action> of(Application application) {
    Map<Long, List<Stage>> stagesOfJob =
        application.stages().stream().collect(Collectors.groupingBy(Stage::jobId));
    Map<Long, Action> ofQuery = new HashMap<>();
    List<Action> actions = new ArrayList<>();
    for (Query query : application.queries()) {
      Action action = ofQuery.get(query.rootId());
      // A streaming query's batches are nested in an execution that may have ended long before.
      if (action == null || action.span().end() < query.span().end()) {
        action =
            new Action(query.description(), query.span(), new ArrayList<>(), new ArrayList<>());
        actions.add(action);
      }
      action.queries().add(query);
      ofQuery.put(query.id(), action);
    }
    for (Job job : application.jobs()) {
      List<Stage> stages = stagesOfJob.getOrDefault((long) job.id(), List.of());
      Action action = ofQuery.get(job.queryId());
      if (action == null) {
        actions.add(new Action(job.name(), job.span(), List.of(), stages));
      } else {
        action.stages().addAll(stages);
      }
    }
    actions.sort(Comparator.comparingLong(action -> action.span().start()));
    return actions;
  }

  public Work work() {
    return stages.stream().map(Stage::work).reduce(Work.NONE, Work::plus);
  }

  public long tasks() {
    return stages.stream().mapToLong(Stage::endedTasks).sum();
  }
}
