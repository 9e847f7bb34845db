package dev.bellows.interop;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BinaryOperator;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.Option;

/** Takes Spark's conditions apart and puts them together. */
public final class Logic {
  private Logic() {}

  public static List<Expression> conjuncts(Expression condition) {
    List<Expression> conjuncts = new ArrayList<>();
    Deque<Expression> pending = new ArrayDeque<>(List.of(condition));
    while (!pending.isEmpty()) {
      Expression next = pending.pop();
      if (next instanceof And both) {
        pending.push(both.right());
        pending.push(both.left());
      } else {
        conjuncts.add(next);
      }
    }
    return conjuncts;
  }

  public static List<Expression> conjuncts(Option<Expression> condition) {
    return condition.isDefined() ? conjuncts(condition.get()) : List.of();
  }

  public static Expression all(List<Expression> terms) {
    return terms.isEmpty() ? Literal.TrueLiteral() : balanced(terms, And::new);
  }

  public static Expression any(List<Expression> terms) {
    return terms.isEmpty() ? Literal.FalseLiteral() : balanced(terms, Or::new);
  }

  public static LogicalPlan filter(List<Expression> terms, LogicalPlan input) {
    return terms.isEmpty() ? input : new Filter(all(terms), input);
  }

  private static Expression balanced(List<Expression> terms, BinaryOperator<Expression> join) {
    int half = terms.size() / 2;
    return half == 0
        ? terms.get(0)
        : join.apply(
            balanced(terms.subList(0, half), join),
            balanced(terms.subList(half, terms.size()), join));
  }
}
