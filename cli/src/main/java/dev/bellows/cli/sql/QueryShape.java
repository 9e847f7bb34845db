package dev.bellows.cli.sql;

import dev.bellows.benchmarks.answer.Precision;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import scala.jdk.javaapi.CollectionConverters;

/** What a query's analyzed plan leaves open about its result. */
record QueryShape(LogicalPlan plan) {
  /**
   * The result's order.
   *
   * @param columns the leading sort keys that are columns of the result
   * @param hasHiddenKey whether a further key is not, so that the order cannot be seen in full
   */
  record Order(List<Integer> columns, boolean hasHiddenKey) {}

  Precision precision() {
    return plan.containsPattern(TreePattern.AGGREGATE_EXPRESSION())
        ? Precision.LAST_DIGITS_MAY_DIFFER
        : Precision.EXACT;
  }

  boolean mayChangeBetweenRuns() {
    return !plan.deterministic() || plan.containsPattern(TreePattern.CURRENT_LIKE());
  }

  Order order() {
    List<Expression> columns = new ArrayList<>(CollectionConverters.asJava(plan.output()));
    LogicalPlan node = plan;
    while (isCut(node) || keepsRows(node)) {
      if (node instanceof Project project) {
        columns.replaceAll(column -> definition(column, project));
      }
      node = input(node);
    }
    List<Integer> positions = new ArrayList<>();
    if (node instanceof Sort sort && sort.global()) {
      for (SortOrder key : CollectionConverters.asJava(sort.order())) {
        OptionalInt position =
            IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).semanticEquals(key.child()))
                .findFirst();
        if (position.isEmpty()) {
          return new Order(positions, /* hasHiddenKey= */ true);
        }
        positions.add(position.getAsInt());
      }
    }
    return new Order(positions, /* hasHiddenKey= */ false);
  }

  /** The query without its outermost LIMIT and OFFSET, if it has either. */
  Optional<LogicalPlan> uncut() {
    return uncut(plan);
  }

  private static Optional<LogicalPlan> uncut(LogicalPlan node) {
    if (isCut(node)) {
      // Only this query's own clauses, which are adjacent; a subquery keeps its LIMIT.
      return isCut(input(node)) ? uncut(input(node)) : Optional.of(input(node));
    }
    return keepsRows(node)
        ? uncut(input(node)).map(input -> withInput(node, input))
        : Optional.empty();
  }

  private static boolean isCut(LogicalPlan node) {
    return node instanceof GlobalLimit || node instanceof LocalLimit || node instanceof Offset;
  }

  private static boolean keepsRows(LogicalPlan node) {
    return node instanceof Project
        || node instanceof SubqueryAlias
        || node instanceof View
        || node instanceof WithCTE;
  }

  /** The last child: the ones before it are the definitions of a WITH. */
  private static LogicalPlan input(LogicalPlan node) {
    return node.children().last();
  }

  private static LogicalPlan withInput(LogicalPlan node, LogicalPlan input) {
    List<LogicalPlan> children = new ArrayList<>(CollectionConverters.asJava(node.children()));
    children.set(children.size() - 1, input);
    return node.withNewChildren(CollectionConverters.asScala(children).toSeq());
  }

  private static Expression definition(Expression column, Project project) {
    for (NamedExpression named : CollectionConverters.asJava(project.projectList())) {
      if (named instanceof Alias alias && alias.toAttribute().semanticEquals(column)) {
        return alias.child();
      }
    }
    return column;
  }
}
