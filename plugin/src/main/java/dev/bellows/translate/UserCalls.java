package dev.bellows.translate;

import dev.bellows.interop.Columns;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.plan.UserCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.EquivalentExpressions;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;

/** Calls a user's function once a row where an operator holds it twice, as Spark does. */
final class UserCalls {
  private UserCalls() {}

  /** Shares the calls of a projection, also where it is part of a top-N. */
  static SparkPlan sharedInProjection(SparkPlan plan) {
    if (plan instanceof TakeOrderedAndProjectExec top
        && top.projectList().exists(column -> UserCode.isIn((Expression) column))) {
      List<NamedExpression> all = List.copyOf(Scala.list(top.child().output()));
      SparkPlan rows =
          new TakeOrderedAndProjectExec(
              top.limit(), top.sortOrder(), Scala.seq(all), top.child(), top.offset());
      return withRepeatsBeneath(new ProjectExec(top.projectList(), rows));
    }
    return plan instanceof ProjectExec ? withRepeatsBeneath(plan) : plan;
  }

  /** Spark's own search decides which calls are computed first and shared. */
  static SparkPlan withRepeatsBeneath(SparkPlan plan) {
    if (!plan.expressions().exists(UserCode::isIn)
        || !plan.conf().subexpressionEliminationEnabled()) {
      return plan;
    }
    EquivalentExpressions search =
        new EquivalentExpressions(plan.conf().subexpressionEliminationSkipForShotcutExpr());
    computedForEachRow(plan)
        .forEach(value -> search.addExprTree(value, search.addExprTree$default$2()));
    // The innermost come first, and what is left is searched again.
    Optional<Expression> repeated =
        Scala.list(search.getCommonSubexpressions()).stream().filter(UserCode::isIn).findFirst();
    if (repeated.isEmpty()) {
      return plan;
    }
    NamedExpression result = Columns.named(repeated.get());
    SparkPlan input = plan.children().head();
    // It goes first, since an aggregate's buffers are the last columns.
    List<NamedExpression> beneath = new ArrayList<>(List.of(result));
    beneath.addAll(Scala.list(input.output()));
    SparkPlan above =
        plan.transformExpressions(
            Scala.rule(part -> part.semanticEquals(repeated.get()) ? result.toAttribute() : part));
    return withRepeatsBeneath(
        Trees.mapChildren(above, child -> new ProjectExec(Scala.seq(beneath), input)));
  }

  private static List<Expression> computedForEachRow(SparkPlan plan) {
    if (plan instanceof BaseAggregateExec aggregate) {
      return Scala.list(aggregate.aggregateExpressions()).stream()
          .filter(call -> call.filter().isEmpty() && !Aggregates.takesBuffer(call))
          .flatMap(call -> Trees.<Expression>children(call.aggregateFunction()).stream())
          .toList();
    }
    return plan instanceof ProjectExec ? Scala.list(plan.expressions()) : List.of();
  }
}
