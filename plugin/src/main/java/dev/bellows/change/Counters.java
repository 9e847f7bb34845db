package dev.bellows.change;

import dev.bellows.interop.Trees;
import dev.bellows.plan.UserCode;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.execution.metric.SQLMetric;

/** Delta's {@code IncrementMetric}, which gives its argument and counts each time that it does. */
final class Counters {
  private static final String CLASS = "org.apache.spark.sql.delta.metric.IncrementMetric";

  /** These compute all their arguments. The change feed of a merge is an array of structs. */
  private static final List<Class<?>> EAGER =
      List.of(Alias.class, Not.class, CreateArray.class, CreateNamedStruct.class);

  private Counters() {}

  static boolean areIn(Expression value) {
    return !value.deterministic() && Trees.any(value, Counters::isCounter);
  }

  /** Whether {@link #without} and {@link #find} together do all that Spark would with it. */
  static boolean canBeTakenOut(Expression value) {
    if (!areIn(value)) {
      return value.deterministic();
    }
    // A condition is computed again for each counter that it leads to.
    return (isCounter(value) || isChoice(value) || Trees.isAny(EAGER, value))
        && !UserCode.isIn(value)
        && value.children().forall(Counters::canBeTakenOut);
  }

  static Expression without(Expression value) {
    return Trees.rewriteUpward(value, part -> isCounter(part) ? part.children().head() : part);
  }

  /**
   * Gives each counter's metric, and the flag of the rows for which Spark would reach it.
   *
   * @param reached the flag of the rows for which Spark computes the value
   */
  static void find(Expression value, Expression reached, BiConsumer<SQLMetric, Expression> found) {
    if (!areIn(value)) {
      return;
    }
    if (isCounter(value)) {
      found.accept((SQLMetric) value.productElement(1), reached);
    }
    List<Expression> parts = Trees.children(value);
    Expression undecided = reached;
    int next = 0;
    for (; isChoice(value) && next + 1 < parts.size(); next += 2) {
      find(parts.get(next), undecided, found);
      Expression holds = holds(without(parts.get(next)));
      find(parts.get(next + 1), both(undecided, holds), found);
      undecided = both(undecided, new Not(holds));
    }
    for (; next < parts.size(); next++) {
      find(parts.get(next), undecided, found);
    }
  }

  /** False for null. */
  static Expression holds(Expression condition) {
    return condition.nullable() ? new EqualNullSafe(condition, Literal.TrueLiteral()) : condition;
  }

  /** The second is computed only where the first holds. */
  static Expression both(Expression first, Expression second) {
    if (first.equals(Literal.TrueLiteral())) {
      return second;
    }
    return second.equals(Literal.TrueLiteral())
        ? first
        : new If(first, second, Literal.FalseLiteral());
  }

  /** The children of both are pairs of a condition and a value, and then the value for the rest. */
  private static boolean isChoice(Expression value) {
    return value instanceof If || value instanceof CaseWhen;
  }

  private static boolean isCounter(Expression value) {
    return value.getClass().getName().equals(CLASS)
        && value.productArity() == 2
        && value.productElement(1) instanceof SQLMetric;
  }
}
