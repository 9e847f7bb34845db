package dev.bellows.translate;

import dev.bellows.interop.Trees;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InSubquery;
import org.apache.spark.sql.catalyst.expressions.ListQuery;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.execution.ScalarSubquery;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * What the subqueries in a fragment stand for. Spark cannot see into a fragment, so the fragment
 * shows it a list of them to plan, reuse and run.
 */
public interface Subqueries {
  /** For deciding whether a plan translates, before any subquery has run. */
  Subqueries UNKNOWN =
      expression ->
          expression instanceof ScalarSubquery
                  || expression instanceof org.apache.spark.sql.catalyst.expressions.ScalarSubquery
              ? new Literal(null, expression.dataType())
              : expression;

  /** A scalar subquery's value, the current form of another subquery, or else the argument. */
  Expression bind(Expression expression);

  /** Each subquery of these operators, once. */
  static List<Expression> in(SparkPlan operators) {
    Map<List<Object>, Expression> found = new LinkedHashMap<>();
    for (SparkPlan operator : Trees.nodes(operators)) {
      for (Expression expression : Trees.expressions(operator)) {
        identity(expression).ifPresent(id -> found.putIfAbsent(id, expression));
      }
    }
    return List.copyOf(found.values());
  }

  /** From the list that {@link #in} gave, after Spark has run it. */
  static Subqueries finished(List<Expression> subqueries) {
    Map<List<Object>, Expression> results = new LinkedHashMap<>();
    for (Expression subquery : subqueries) {
      // Spark turns a partition filter that it gives up into a constant.
      identity(subquery)
          .ifPresent(
              id ->
                  results.put(
                      id,
                      subquery instanceof ScalarSubquery scalar
                          ? Literal.create(scalar.eval(InternalRow.empty()), scalar.dataType())
                          : subquery));
    }
    return expression -> identity(expression).map(results::get).orElse(expression);
  }

  /**
   * Empty unless it is a subquery. A partition filter that was pushed through a union has one id,
   * and in each branch another key.
   */
  private static Optional<List<Object>> identity(Expression expression) {
    // The filter on the files of a row-level command. Spark plans its list only along with it.
    if (expression instanceof InSubquery test) {
      return Optional.of(List.of(test.query().exprId(), test.values()));
    }
    return expression instanceof PlanExpression<?> subquery && !(subquery instanceof ListQuery)
        ? Optional.of(List.of(subquery.exprId(), subquery.children()))
        : Optional.empty();
  }
}
