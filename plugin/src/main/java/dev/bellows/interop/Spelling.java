package dev.bellows.interop;

import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.QueryPlan;

/** A reference keeps the letter case of the query, and a table knows only that of its schema. */
public final class Spelling {
  private Spelling() {}

  /** The expression, with each column of the table under the table's own name for it. */
  public static Expression asIn(QueryPlan<?> table, Expression expression) {
    return Trees.rewriteUpward(
        expression, part -> part instanceof Attribute column ? asIn(table, column) : part);
  }

  public static Attribute asIn(QueryPlan<?> table, Attribute column) {
    return Scala.list(table.output()).stream()
        .filter(own -> own.exprId().equals(column.exprId()))
        .findFirst()
        .map(own -> column.withName(own.name()))
        .orElse(column);
  }
}
