package dev.bellows.benchmarks.answer;

import static dev.bellows.benchmarks.answer.QueryShape.input;
import static dev.bellows.benchmarks.answer.QueryShape.isCut;
import static dev.bellows.benchmarks.answer.QueryShape.keepsRows;

import com.google.common.collect.AbstractIterator;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SparkSession;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * A query's result without its outermost LIMIT and OFFSET, as far as the last row that ties with
 * one before the LIMIT. Ties go by every sort key, including those that the result lacks.
 */
final class UncutResult extends AbstractIterator<AnswerRow> {
  private final Iterator<Row> rowsWithKeys;
  private final int columns;
  private final Precision precision;
  private long rowsBeforeLimit;
  private @Nullable AnswerRow lastKeys;

  /** Reads one partition at a time: a query without its LIMIT may be a whole table. */
  UncutResult(SparkSession spark, LogicalPlan plan, Precision precision) {
    this.rowsWithKeys = Dataset.ofRows(spark, uncut(plan)).toLocalIterator();
    this.columns = plan.output().size();
    this.precision = precision;
    this.rowsBeforeLimit = rowsBeforeLimit(plan);
  }

  @Override
  protected @Nullable AnswerRow computeNext() {
    if (!rowsWithKeys.hasNext()) {
      return endOfData();
    }
    List<@Nullable Object> cells = AnswerRow.of(rowsWithKeys.next()).cells();
    AnswerRow keys = new AnswerRow(cells.subList(columns, cells.size()));
    if (rowsBeforeLimit-- > 0) {
      lastKeys = keys;
    } else if (lastKeys == null || !precision.matches(lastKeys, keys)) {
      return endOfData();
    }
    return new AnswerRow(cells.subList(0, columns));
  }

  private static long rowsBeforeLimit(LogicalPlan plan) {
    LogicalPlan node = plan;
    while (!isCut(node)) {
      node = input(node);
    }
    long limit = Integer.MAX_VALUE;
    long offset = 0;
    for (; isCut(node); node = input(node)) {
      if (node instanceof GlobalLimit global) {
        limit = value(global.limitExpr());
      } else if (node instanceof Offset skip) {
        offset += value(skip.offsetExpr());
      }
    }
    return offset + limit;
  }

  private static int value(Expression constant) {
    return (Integer) constant.eval(null);
  }

  private static LogicalPlan uncut(LogicalPlan node) {
    if (!isCut(node)) {
      return passingKeys(node, uncut(input(node)));
    }
    // Only this query's own clauses, which are adjacent; a subquery keeps its LIMIT.
    return isCut(input(node)) ? uncut(input(node)) : withKeys(input(node));
  }

  /** The same rows, with the keys that they are sorted by as further columns. */
  private static LogicalPlan withKeys(LogicalPlan node) {
    if (node instanceof Sort sort && sort.global()) {
      List<NamedExpression> columns = new ArrayList<>(CollectionConverters.asJava(sort.output()));
      for (SortOrder key : CollectionConverters.asJava(sort.order())) {
        columns.add(alias(key.child()));
      }
      return new Project(seq(columns), sort);
    }
    return isCut(node) || keepsRows(node) ? passingKeys(node, withKeys(input(node))) : node;
  }

  /** The node over an input that has gained columns, which it hands on. */
  private static LogicalPlan passingKeys(LogicalPlan node, LogicalPlan keyed) {
    if (node instanceof Project project) {
      List<NamedExpression> columns =
          new ArrayList<>(CollectionConverters.asJava(project.projectList()));
      CollectionConverters.asJava(keyed.output()).stream()
          .skip(project.child().output().size())
          .forEach(columns::add);
      return new Project(seq(columns), keyed);
    }
    List<LogicalPlan> children = new ArrayList<>(CollectionConverters.asJava(node.children()));
    children.set(children.size() - 1, keyed);
    return node.withNewChildren(seq(children));
  }

  private static Alias alias(Expression key) {
    return new Alias(
        key, "key", NamedExpression.newExprId(), seq(List.of()), Option.empty(), seq(List.of()));
  }

  private static <T> Seq<T> seq(List<T> list) {
    return CollectionConverters.asScala(list).toSeq();
  }
}
