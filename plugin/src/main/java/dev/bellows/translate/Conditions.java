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
    List<Expression> sparkTerms = new ArrayList<>();
    Scalar onlySparkTerm = null;
    for (Expression next : links(root)) {
      int earlierCalls = scope.callsMade();
      Scalar term = scope.translate(next);
      if (scope.callsMade() == earlierCalls) {
        terms.add(term);
      } else {
        sparkTerms.add(next);
        onlySparkTerm = term;
      }
    }
    if (onlySparkTerm != null) {
      Scalar rest =
          sparkTerms.size() == 1
              ? onlySparkTerm
              : scope.callSpark(
                  chained(root, sparkTerms),
                  new UnsupportedPlanException("several terms of a condition"));
      terms.add(whereUndecided(function, terms, rest));
    }
    return join(function, terms);
  }

  private static List<Expression> links(BinaryOperator root) {
    List<Expression> links = new ArrayList<>();
    Deque<Expression> pending = new ArrayDeque<>(List.of(root));
    while (!pending.isEmpty()) {
      Expression next = pending.pop();
      if (next instanceof BinaryOperator link && link.getClass() == root.getClass()) {
        pending.push(link.right());
        pending.push(link.left());
      } else {
        links.add(next);
      }
    }
    return links;
  }

  /** Balanced, and in the same order. */
  private static Expression chained(BinaryOperator kind, List<Expression> terms) {
    int half = terms.size() / 2;
    return half == 0
        ? terms.get(0)
        : kind.withNewChildren(
            Scala.seq(
                List.of(
                    chained(kind, terms.subList(0, half)),
                    chained(kind, terms.subList(half, terms.size())))));
  }

  /**
   * The engine takes the terms of a chain in any order and for any row. But Spark's code is slow,
   * and may fail on a row that an earlier term rules out, so it gets only the rows that the
   * engine's own terms leave open.
   */
  private static Scalar whereUndecided(ScalarFunction function, List<Scalar> own, Scalar rest) {
    if (own.isEmpty()) {
      return rest;
    }
    Scalar first = join(function, own);
    boolean isOr = function == ScalarFunction.OR;
    return Scalar.choose(isOr ? first : Scalar.test(ScalarFunction.NOT, first), truth(isOr), rest);
  }

  static Scalar truth(boolean value) {
    return Scalar.of(new Constant(ValueType.Simple.BOOLEAN, value));
  }

  static Scalar integer(int value) {
    return Scalar.of(new Constant(ValueType.Simple.INT32, value));
  }

  static Scalar all(List<Scalar> terms) {
    return terms.isEmpty() ? truth(true) : join(ScalarFunction.AND, terms);
  }

  static Scalar any(List<Scalar> terms) {
    return join(ScalarFunction.OR, terms);
  }

  private static Scalar join(ScalarFunction function, List<Scalar> terms) {
    return terms.size() == 1
        ? terms.get(0)
        : Scalar.call(function, ValueType.Simple.BOOLEAN, terms);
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
