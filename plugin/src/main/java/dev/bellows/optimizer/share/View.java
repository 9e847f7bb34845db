package dev.bellows.optimizer.share;

import dev.bellows.interop.Columns;
import dev.bellows.interop.Trees;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * One of several plans, in terms of a plan that does the work of all.
 *
 * @param columns what each of its columns is
 * @param conditions which of the rows are its own. None can fail.
 */
record View(Map<ExprId, Expression> columns, List<Expression> conditions) {
  /** Of a plan whose columns are those of the merged one, in order. */
  static View of(LogicalPlan own, LogicalPlan merged) {
    Map<ExprId, Expression> columns = new LinkedHashMap<>();
    for (int i = 0; i < own.output().size(); i++) {
      columns.put(own.output().apply(i).exprId(), merged.output().apply(i));
    }
    return new View(columns, List.of());
  }

  Expression rewrite(Expression own) {
    return Trees.rewriteUpward(
        own instanceof Alias alias ? alias.child() : own,
        part ->
            part instanceof Attribute column ? columns.getOrDefault(column.exprId(), part) : part);
  }

  /** The items are expressions, though {@code NamedExpression} does not say so in Java. */
  List<Expression> rewriteAll(List<?> own) {
    return own.stream().map(item -> rewrite((Expression) item)).toList();
  }

  View map(UnaryOperator<Expression> change) {
    Map<ExprId, Expression> changed = new LinkedHashMap<>();
    columns.forEach((id, value) -> changed.put(id, change.apply(value)));
    return new View(changed, conditions.stream().map(change).toList());
  }

  View where(List<Expression> others) {
    return new View(columns, others);
  }

  View and(View other) {
    Map<ExprId, Expression> both = new LinkedHashMap<>(columns);
    both.putAll(other.columns);
    return new View(both, Stream.concat(conditions.stream(), other.conditions.stream()).toList());
  }

  /** The columns of the plan that this stands for, under their own names and identities. */
  List<NamedExpression> as(List<Attribute> output) {
    return output.stream().map(column -> named(rewrite(column), column)).toList();
  }

  private static NamedExpression named(Expression value, Attribute column) {
    return value instanceof Attribute same
            && same.exprId().equals(column.exprId())
            && same.nullable() == column.nullable()
        ? same
        : Columns.inPlaceOf(value, column);
  }
}
