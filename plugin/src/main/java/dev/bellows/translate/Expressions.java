package dev.bellows.translate;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.interop.Scala;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;

/** Translates the expressions of one operator, given what its input attributes stand for. */
final class Expressions {
  private final Map<ExprId, Scalar> scope = new HashMap<>();
  private final Subqueries subqueries;
  private int depth;

  Expressions(List<? extends NamedExpression> names, List<Scalar> values, Subqueries subqueries) {
    this.subqueries = subqueries;
    for (int i = 0; i < names.size(); i++) {
      scope.putIfAbsent(names.get(i).exprId(), values.get(i));
    }
  }

  Scalar translate(Expression expression) {
    if (expression instanceof Attribute attribute) {
      Scalar value = scope.get(attribute.exprId());
      if (value == null) {
        throw new UnsupportedPlanException("the column " + attribute + ", which has no source");
      }
      return value;
    }
    if (expression instanceof Alias alias) {
      return translate(alias.child());
    }
    if (subqueries.bind(expression) instanceof Literal literal) {
      return Scalar.of(Types.constant(literal.dataType(), literal.value()));
    }
    Scalar.checkDepth(++depth);
    Scalar result = FunctionTable.translate(expression, this);
    depth--;
    return result;
  }

  /** The items are expressions, though {@code NamedExpression} does not say so in Java. */
  List<Scalar> translateAll(List<?> expressions) {
    return expressions.stream().map(item -> translate((Expression) item)).toList();
  }

  List<Scalar> arguments(Expression call) {
    return translateAll(Scala.list(call.children()));
  }
}
