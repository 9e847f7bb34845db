package dev.bellows.translate;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Constant;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.interop.Scala;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BinaryOperator;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;

/** Boolean logic, branches and lists. */
final class Conditions {
  private Conditions() {}

  /** Flattens {@code a AND b AND ...}, so that a long chain does not count as deep. */
  static Scalar chain(BinaryOperator root, ScalarFunction function, Expressions scope) {
    List<Scalar> terms = new ArrayList<>();
    Deque<Expression> pending = new ArrayDeque<>(List.of(root));
    while (!pending.isEmpty()) {
      Expression next = pending.pop();
      if (next instanceof BinaryOperator link && link.getClass() == root.getClass()) {
        pending.push(link.right());
        pending.push(link.left());
      } else {
        terms.add(scope.translate(next));
      }
    }
    return Scalar.call(function, ValueType.Simple.BOOLEAN, terms);
  }

  static Scalar all(List<Scalar> terms) {
    return terms.size() == 1
        ? terms.get(0)
        : Scalar.call(ScalarFunction.AND, ValueType.Simple.BOOLEAN, terms);
  }

  static Scalar ifElse(If choice, Expressions scope) {
    List<Scalar> parts = scope.arguments(choice);
    return Scalar.choose(parts.get(0), parts.get(1), parts.get(2));
  }

  static Scalar caseWhen(CaseWhen choice, Expressions scope) {
    List<Scalar.Branch> branches =
        Scala.list(choice.branches()).stream()
            .map(when -> new Scalar.Branch(scope.translate(when._1()), scope.translate(when._2())))
            .toList();
    return Scalar.choose(
        branches,
        Scala.optional(choice.elseValue())
            .map(scope::translate)
            .orElseGet(() -> nullOf(Types.of(choice.dataType()))));
  }

  static Scalar in(In in, Expressions scope) {
    return in(scope.translate(in.value()), scope.translateAll(Scala.list(in.list())));
  }

  static Scalar inSet(InSet in, Expressions scope) {
    Scalar value = scope.translate(in.child());
    if (value.type().isFloatingPoint()) {
      // Spark's set tells 0.0 from -0.0, and its comparisons do not.
      throw new UnsupportedPlanException("a long IN list of floating-point numbers");
    }
    List<Scalar> options = new ArrayList<>();
    Scala.iterator(in.hset().iterator())
        .forEachRemaining(
            item -> options.add(Scalar.of(Types.constant(in.child().dataType(), item))));
    return in(value, options);
  }

  static Scalar nullOf(ValueType type) {
    return Scalar.of(new Constant(type, null));
  }

  private static Scalar in(Scalar value, List<Scalar> options) {
    if (options.isEmpty()) {
      throw new UnsupportedPlanException("an empty IN list");
    }
    return value.in(options);
  }
}
