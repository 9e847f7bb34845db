package dev.bellows.conformance;

import dev.bellows.interop.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.Option;
import scala.PartialFunction;

/** Spark's logical plans, seen from Java. */
public final class Plans {
  private Plans() {}

  public static Alias alias(Expression value, String name, ExprId id) {
    return new Alias(value, name, id, Scala.seq(List.of()), Option.empty(), Scala.seq(List.of()));
  }

  /** Those of its subqueries too. */
  public static List<LogicalPlan> leaves(LogicalPlan plan) {
    List<LogicalPlan> nodes =
        Scala.list(plan.collectWithSubqueries(PartialFunction.fromFunction(node -> node)));
    return nodes.stream().filter(node -> node.children().isEmpty()).toList();
  }
}
