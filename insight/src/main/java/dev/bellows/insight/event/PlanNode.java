package dev.bellows.insight.event;

import java.util.List;

/**
 * An operator of a physical plan.
 *
 * @param text its line in {@code explain()}
 */
public record PlanNode(String name, String text, List<Metric> metrics, List<PlanNode> children) {
  public static final PlanNode NONE = new PlanNode("", "", List.of(), List.of());

  public record Metric(String name, long id) {}
}
