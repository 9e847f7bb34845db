package dev.bellows.translate;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Relation;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import io.substrait.proto.SortField.SortDirection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.Unevaluable;

/**
 * Translates the expressions of one operator, given what its input attributes stand for. What the
 * engine cannot compute exactly becomes a call to Spark's code.
 */
final class Expressions {
  private final Map<ExprId, Scalar> scope = new HashMap<>();
  private final Scopes shared;
  private int depth;
  private int callsMade;

  Expressions(List<? extends NamedExpression> names, List<Scalar> values, Scopes shared) {
    this.shared = shared;
    for (int i = 0; i < names.size(); i++) {
      scope.putIfAbsent(names.get(i).exprId(), values.get(i));
    }
  }

  Scalar translate(Expression expression) {
    if (expression instanceof Attribute attribute) {
      return column(attribute);
    }
    if (expression instanceof Alias alias) {
      return translate(alias.child());
    }
    Expression bound = shared.bind(expression);
    if (bound instanceof Literal literal
        && (literal.value() == null || Types.isComparable(literal.dataType()))) {
      return Scalar.of(Types.constant(literal.dataType(), literal.value()));
    }
    Scalar.checkDepth(depth + 1);
    int earlierCalls = shared.callCount();
    depth++;
    try {
      return FunctionTable.translate(bound, this);
    } catch (UnsupportedPlanException reason) {
      shared.keepFirstCalls(earlierCalls);
      return callSpark(bound, reason);
    } finally {
      depth--;
    }
  }

  /** For a value by which rows are grouped, sorted or joined. */
  Scalar key(Expression expression) {
    Types.ofKey(expression.dataType());
    return translate(expression);
  }

  /** The items are expressions, though {@code NamedExpression} does not say so in Java. */
  List<Scalar> translateAll(List<?> expressions) {
    return expressions.stream().map(item -> translate((Expression) item)).toList();
  }

  List<Scalar> keys(List<?> expressions) {
    return expressions.stream().map(item -> key((Expression) item)).toList();
  }

  List<Relation.SortKey> order(List<SortOrder> order) {
    return order.stream()
        .map(key -> new Relation.SortKey(key(key.child()), direction(key)))
        .toList();
  }

  List<Scalar> arguments(Expression call) {
    return translateAll(Scala.list(call.children()));
  }

  /** Grows with each expression that is left to Spark's code. */
  int callsMade() {
    return callsMade;
  }

  /**
   * Leaves all of an expression to Spark's code, which then skips within it just what Spark would.
   * Throws the reason if that cannot be done either.
   */
  Scalar callSpark(Expression expression, UnsupportedPlanException reason) {
    if (!expression.deterministic() || Trees.levels(expression) > Scalar.MAX_DEPTH) {
      throw reason;
    }
    List<Scalar> arguments = new ArrayList<>();
    Expression bound =
        Trees.rewrite(
            expression,
            part -> {
              if (!(part instanceof Attribute attribute)) {
                return shared.bind(part);
              }
              Scalar value = column(attribute);
              if (!arguments.contains(value)) {
                arguments.add(value);
              }
              // The engine may call before the filter that lets Spark take a column for not null.
              return new BoundReference(arguments.indexOf(value), attribute.dataType(), true);
            });
    if (Trees.nodes(bound).stream()
        .anyMatch(part -> part instanceof Unevaluable || part instanceof PlanExpression<?>)) {
      throw reason;
    }
    ValueType type = Types.of(expression.dataType());
    SparkCall call =
        new SparkCall(
            bound,
            arguments.stream().map(Scalar::type).toList(),
            String.valueOf(reason.getMessage()));
    callsMade++;
    return Scalar.callback(shared.numberOf(call), type, arguments);
  }

  private Scalar column(Attribute attribute) {
    Scalar value = scope.get(attribute.exprId());
    if (value == null) {
      throw new UnsupportedPlanException("the column " + attribute + ", which has no source");
    }
    return value;
  }

  private static SortDirection direction(SortOrder key) {
    boolean nullsFirst = key.nullOrdering() instanceof NullsFirst$;
    if (key.isAscending()) {
      return nullsFirst
          ? SortDirection.SORT_DIRECTION_ASC_NULLS_FIRST
          : SortDirection.SORT_DIRECTION_ASC_NULLS_LAST;
    }
    return nullsFirst
        ? SortDirection.SORT_DIRECTION_DESC_NULLS_FIRST
        : SortDirection.SORT_DIRECTION_DESC_NULLS_LAST;
  }
}
