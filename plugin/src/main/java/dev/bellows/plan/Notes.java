package dev.bellows.plan;

import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;

/** What the rules did, kept on the plan's nodes for {@code explain()}. */
public final class Notes {
  private static final TreeNodeTag<List<String>> NOTES =
      new TreeNodeTag<>("bellows.optimizer.notes");

  private Notes() {}

  /** Copy any other tags to the node first: Spark copies none to a node that has some. */
  public static <T extends TreeNode<?>> T add(T node, String rule, String text) {
    node.setTagValue(
        NOTES, Stream.concat(on(node).stream(), Stream.of(rule + ": " + text)).distinct().toList());
    return node;
  }

  /**
   * A copy with the note on every operator, since Spark's later rules replace some and drop their
   * tags. The original may be part of a view.
   */
  public static LogicalPlan addThroughout(LogicalPlan plan, String rule, String text) {
    LogicalPlan copy = plan.clone();
    Trees.nodes(copy).forEach(node -> add(node, rule, text));
    return copy;
  }

  /** The notes of these operators, and of the logical plans that they came from. */
  public static List<String> of(List<SparkPlan> operators) {
    Set<String> notes = new LinkedHashSet<>();
    Set<LogicalPlan> seen = Trees.identitySet(List.of());
    for (SparkPlan operator : operators) {
      notes.addAll(on(operator));
      Deque<LogicalPlan> pending = new ArrayDeque<>(Scala.list(operator.logicalLink().toList()));
      while (!pending.isEmpty()) {
        LogicalPlan node = pending.pop();
        if (seen.add(node)) {
          notes.addAll(on(node));
          pending.addAll(Trees.children(node));
        }
      }
    }
    return List.copyOf(notes);
  }

  private static List<String> on(TreeNode<?> node) {
    return Scala.optional(node.getTagValue(NOTES)).orElse(List.of());
  }
}
