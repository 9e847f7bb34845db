package dev.bellows.insight.model;

import dev.bellows.insight.event.PlanNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** A query's last plan, with the values that its metrics reached. */
final class Plan {
  /** Nodes that only hold or pass on the rows of others. */
  private static final Pattern WRAPPER =
      Pattern.compile(
          "|WholeStageCodegen|InputAdapter|AdaptiveSparkPlan|\\w*QueryStage|AQEShuffleRead"
              + "|CustomShuffleReader|ColumnarToRow|RowToColumnar");

  private final List<PlanNode> nodes = new ArrayList<>();
  private final Map<Long, List<Operator>> pieceOfMetric = new HashMap<>();
  private final Map<String, Set<Long>> metricsByName = new HashMap<>();
  private final Map<Long, Long> values;

  Plan(PlanNode root, Map<Long, Long> values) {
    this.values = values;
    visit(root, new ArrayList<>());
  }

  /** Cuts the plan into pieces at its exchanges. A stage runs the pieces whose metrics it sets. */
  private void visit(PlanNode node, List<Operator> piece) {
    nodes.add(node);
    String name = Operator.nameOf(node);
    boolean isExchange = name.contains("Exchange") || name.contains("Subquery");
    for (PlanNode.Metric metric : node.metrics()) {
      if (values.containsKey(metric.id())) {
        metricsByName.computeIfAbsent(metric.name(), unused -> new HashSet<>()).add(metric.id());
        if (!isExchange) {
          pieceOfMetric.put(metric.id(), piece);
        }
      }
    }
    if (!isExchange && !WRAPPER.matcher(name).matches()) {
      piece.add(Operator.of(node));
    }
    boolean cuts = isExchange || name.equals("InMemoryTableScan");
    for (PlanNode child : node.children()) {
      visit(child, cuts ? new ArrayList<>() : piece);
    }
  }

  List<Operator> operatorsThatSet(Collection<Long> metrics) {
    Set<List<Operator>> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    return metrics.stream()
        .sorted()
        .map(metric -> pieceOfMetric.getOrDefault(metric, List.of()))
        .filter(seen::add)
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  /** The sum of the metrics of this name. One that a reused exchange shows twice counts once. */
  long total(String metricName) {
    return metricsByName.getOrDefault(metricName, Set.of()).stream()
        .mapToLong(id -> Math.max(0, values.getOrDefault(id, 0L)))
        .sum();
  }

  int count(String nodeName) {
    return (int)
        nodes.stream()
            .filter(node -> node.name().equals(nodeName))
            .map(PlanNode::metrics)
            .distinct()
            .count();
  }
}
