package dev.bellows.conformance.differential;

import dev.bellows.interop.Trees;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.types.DecimalType;

/** Queries for which plain Spark is no oracle, because it gets them wrong itself. */
final class SparkFaults {
  private SparkFaults() {}

  static boolean affect(Dataset<Row> query) {
    return Trees.any(
        query.queryExecution().analyzed(), node -> losesSort(node) || roundsConstantKey(node));
  }

  /** Its optimizer lifts the limit above the subquery's join, and then drops the sort. */
  private static boolean losesSort(LogicalPlan node) {
    return node instanceof Project project
        && Trees.expressions(node).stream().anyMatch(SubqueryExpression.class::isInstance)
        && isLimited(project.child());
  }

  private static boolean isLimited(LogicalPlan node) {
    return node instanceof GlobalLimit
        || ((node instanceof Project || node instanceof SubqueryAlias)
            && isLimited(node.children().head()));
  }

  /** {@code FULL JOIN ON 3.25 <=> price} matches a price of 3. */
  private static boolean roundsConstantKey(LogicalPlan node) {
    return node instanceof Join join
        && join.joinType() instanceof FullOuter$
        && Trees.expressions(node).stream()
            .anyMatch(
                part ->
                    part instanceof EqualNullSafe test
                        && test.left().dataType() instanceof DecimalType
                        && (test.left().foldable() || test.right().foldable()));
  }
}
