package dev.bellows.translate;

import dev.bellows.engine.plan.Relation;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.interop.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.SparkPlan;

/** What all expressions of one fragment share: its subqueries, and its calls to Spark's code. */
final class Scopes {
  private final Subqueries subqueries;
  private final List<SparkCall> calls = new ArrayList<>();

  Scopes(Subqueries subqueries) {
    this.subqueries = subqueries;
  }

  Expressions over(List<? extends NamedExpression> names, List<Scalar> values) {
    return new Expressions(names, values, this);
  }

  /** For expressions over the output of a plan, of which this is the translation. */
  Expressions over(SparkPlan plan, Relation relation) {
    return over(Scala.list(plan.output()), relation.fields());
  }

  Expression bind(Expression expression) {
    return subqueries.bind(expression);
  }

  List<SparkCall> calls() {
    return List.copyOf(calls);
  }

  int callCount() {
    return calls.size();
  }

  /** Equal calls get one number, so that the engine sees which work is repeated. */
  int numberOf(SparkCall call) {
    for (int number = 0; number < calls.size(); number++) {
      if (calls.get(number).expression().equals(call.expression())) {
        return number;
      }
    }
    calls.add(call);
    return calls.size() - 1;
  }

  void keepFirstCalls(int count) {
    calls.subList(count, calls.size()).clear();
  }
}
