package dev.bellows.benchmarks.answer;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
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
import org.apache.spark.sql.classic.SparkSession;
import scala.jdk.javaapi.CollectionConverters;

/** What a query's analyzed plan leaves open about its result. */
public record QueryShape(LogicalPlan plan) {
  /**
   * The result's order.
   *
   * @param columns the leading sort keys that are columns of the result
   * @param hasHiddenKey whether a further key is not, so that the order cannot be seen in full
   */
  public record Order(List<Integer> columns, boolean hasHiddenKey) {}

  public static QueryShape of(Dataset<Row> query) {
    return new QueryShape(query.queryExecution().analyzed());
  }

  public Leeway leeway() {
    return new Leeway(order().columns(), precision(), isLimited(plan));
  }

  /** How to compare with this query's answer. Bellows must be off while the comparison is used. */
  public AnswerComparison comparison(SparkSession spark) {
    return leeway().comparison(uncutRows(spark));
  }

  /** The rows from which the LIMIT and OFFSET of a limited query may choose, computed on demand. */
  public Iterable<AnswerRow> uncutRows(SparkSession spark) {
    return () -> new UncutResult(spark, plan, precision());
  }

  private Precision precision() {
    return plan.containsPattern(TreePattern.AGGREGATE_EXPRESSION())
        ? Precision.LAST_DIGITS_MAY_DIFFER
        : Precision.EXACT;
  }

  public boolean mayChangeBetweenRuns() {
    return !plan.deterministic() || plan.containsPattern(TreePattern.CURRENT_LIKE());
  }

  public Order order() {
    List<Expression> columns = new ArrayList<>(CollectionConverters.asJava(plan.output()));
    LogicalPlan node = plan;
    while (keepsOrder(node)) {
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

  public static boolean keepsOrder(LogicalPlan node) {
    return isCut(node) || (keepsRows(node) && !becomesJoin(node));
  }

  /** Spark joins in a correlated subquery, which loses the order of the rows. */
  private static boolean becomesJoin(LogicalPlan node) {
    return node.expressions().exists(SubqueryExpression::hasCorrelatedSubquery);
  }

  private static boolean isLimited(LogicalPlan node) {
    return isCut(node) || (keepsRows(node) && isLimited(input(node)));
  }

  static boolean isCut(LogicalPlan node) {
    return node instanceof GlobalLimit || node instanceof LocalLimit || node instanceof Offset;
  }

  static boolean keepsRows(LogicalPlan node) {
    return node instanceof Project
        || node instanceof SubqueryAlias
        || node instanceof View
        || node instanceof WithCTE;
  }

  /** The last child: the ones before it are the definitions of a WITH. */
  static LogicalPlan input(LogicalPlan node) {
    return node.children().last();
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
