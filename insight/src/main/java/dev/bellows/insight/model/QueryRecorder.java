package dev.bellows.insight.model;

import dev.bellows.insight.event.Event;
import dev.bellows.insight.event.PlanNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Holds a query's plan while it runs. At its end only a summary is kept. */
final class QueryRecorder {
  /** The plug-in adds this to {@code explain()}, and so to Spark's own events. */
  private static final String BELLOWS_SECTION = "== Extended Information (native execution) ==";

  private static final int MAX_REASONS = 50;

  private final long id;
  private final long rootId;
  private final String description;
  private final long start;
  private final Map<Long, Long> metrics = new HashMap<>();
  private final Map<StageRecorder, Set<Long>> metricsOfStage = new HashMap<>();
  private PlanNode root = PlanNode.NONE;
  private String section = "";

  QueryRecorder(Event.QueryStarted event, long start) {
    id = event.id();
    rootId = event.rootId();
    description = Secrets.excerpt(event.description());
    this.start = start;
    replan(event.plan(), event.explanation());
  }

  String description() {
    return description;
  }

  void replan(PlanNode plan, String explanation) {
    root = plan;
    int found = explanation.lastIndexOf(BELLOWS_SECTION);
    section = found < 0 ? "" : explanation.substring(found);
  }

  void measure(Map<Long, Long> values) {
    metrics.putAll(values);
  }

  void ran(StageRecorder stage, Map<Long, Long> values) {
    measure(values);
    metricsOfStage.put(stage, values.keySet());
  }

  /** Also tells its stages their operators: a subquery's are only in the last plan. */
  Query finish(long end) {
    Plan plan = new Plan(root, metrics);
    metricsOfStage.forEach((stage, ids) -> stage.setOperators(plan.operatorsThatSet(ids)));
    return new Query(
        id,
        rootId,
        description,
        new Span(start, end),
        new Query.FileCount(
            plan.total("number of files read") + plan.total("number of files"),
            plan.total("size of files read")),
        new Query.FileCount(plan.total("number of written files"), plan.total("written output")),
        section.isEmpty() ? Optional.empty() : Optional.of(nativeRun(plan)));
  }

  private NativeRun nativeRun(Plan plan) {
    return new NativeRun(
        plan.count("BellowsFragment") + plan.count("BellowsFused"),
        plan.total("replays on Spark"),
        plan.count("ColumnarToRow"),
        plan.count("RowToColumnar"),
        metricsOfStage.keySet().stream().mapToLong(stage -> stage.work().runMillis()).sum(),
        plan.total("time in the engine") / 1_000_000,
        plan.total("time in Spark's functions") / 1_000_000,
        lines("Stays on Spark: "),
        lines("Calls Spark's code: "),
        lines("Optimizer: "));
  }

  private List<String> lines(String prefix) {
    return section
        .lines()
        .filter(line -> line.startsWith(prefix))
        .limit(MAX_REASONS)
        .map(line -> Secrets.excerpt(line.substring(prefix.length())))
        .toList();
  }
}
