package dev.bellows.offload;

import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.optimizer.Raising;
import dev.bellows.translate.Operators;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.joins.BroadcastNestedLoopJoinExec;
import org.apache.spark.sql.execution.joins.HashJoin;

/**
 * Spark's generated code computes a column only where a later operator uses it. A fragment, and its
 * replay too, computes every column of every row, and so could fail where Spark does not.
 */
final class LazyErrors {
  private LazyErrors() {}

  /** Whether a fragment with this root may raise for a value that its consumer would skip. */
  static boolean threaten(SparkPlan root, Consumer consumer) {
    return Scala.list(root.output()).stream()
        .anyMatch(column -> consumer.maySkip().contains(column) && mayRaise(root, column));
  }

  private static boolean mayRaise(SparkPlan plan, Attribute column) {
    if (plan instanceof ProjectExec project) {
      return definition(column, Scala.list(project.projectList())).stream()
          .anyMatch(
              part ->
                  Raising.byItself(part)
                      || (part instanceof Attribute input && mayRaise(project.child(), input)));
    } else if (plan instanceof BaseAggregateExec aggregate) {
      return definition(column, Scala.list(aggregate.resultExpressions())).stream()
          .anyMatch(Raising::byItself);
    } else if (plan instanceof HashJoin join) {
      return mayRaise(join.streamedPlan(), column);
    } else if (plan instanceof BroadcastNestedLoopJoinExec) {
      return Trees.children(plan).stream().anyMatch(side -> mayRaise(side, column));
    } else if (plan instanceof ExpandExec expand) {
      return Trees.expressions(plan).stream()
          .anyMatch(
              part ->
                  Raising.byItself(part)
                      || (part instanceof Attribute input && mayRaise(expand.child(), input)));
    }
    return (plan instanceof FilterExec || plan instanceof GenerateExec || Operators.isLimit(plan))
        && mayRaise(plan.children().head(), column);
  }

  /** Every part of the expression that gives the column. */
  private static List<Expression> definition(Attribute column, List<NamedExpression> outputs) {
    return outputs.stream()
        .filter(output -> output.exprId().equals(column.exprId()))
        .flatMap(output -> Trees.nodes((Expression) output).stream())
        .toList();
  }
}
