package dev.bellows.translate;

import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BinaryOperator;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;

/**
 * Translates {@code a AND b AND ...} or its like with {@code OR} as one call, so that a long chain
 * does not count as deep.
 *
 * <p>The engine takes the terms of a chain in any order and for any row. But a callback is slow,
 * and may fail on a row that an earlier term rules out. So a kernel gets only the rows that the
 * engine's own terms leave open, and a term that can fail only those that all earlier terms do.
 */
final class Chains {
  private final ScalarFunction function;

  /** Whether a term that is null drops the row, as one that is false does. */
  private final boolean isFilter;

  private final List<Scalar> own = new ArrayList<>();
  private final List<Scalar> safeKernels = new ArrayList<>();
  private final List<Scalar> inOrder = new ArrayList<>();
  private final List<Expression> sparkTerms = new ArrayList<>();

  private Chains(ScalarFunction function, boolean isFilter) {
    this.function = function;
    this.isFilter = isFilter;
  }

  static Scalar translate(BinaryOperator root, ScalarFunction function, Expressions scope) {
    List<Expression> terms = links(root);
    Chains chain = new Chains(function, terms.stream().allMatch(scope::isTermOfFilter));
    terms.forEach(term -> chain.add(term, scope));
    if (chain.sparkTerms.size() == 1) {
      chain.inOrder.add(scope.translate(chain.sparkTerms.get(0)));
    } else if (!chain.sparkTerms.isEmpty()) {
      chain.inOrder.add(
          scope.callSpark(
              chained(root, chain.sparkTerms),
              new UnsupportedPlanException("several terms of a condition")));
    }
    return chain.joined();
  }

  private void add(Expression term, Expressions scope) {
    int earlierCalls = scope.callsMade();
    int earlierKernels = scope.kernelsCalled();
    Scalar value = scope.translate(term);
    if (scope.callsMade() > earlierCalls) {
      sparkTerms.add(term);
    } else if (scope.kernelsCalled() == earlierKernels) {
      own.add(value);
    } else if (!mayFail(term)) {
      safeKernels.add(value);
    } else if (sparkTerms.isEmpty()) {
      inOrder.add(value);
    } else {
      // Spark's terms are computed just once, and so cannot guard a later one.
      sparkTerms.add(term);
    }
  }

  private Scalar joined() {
    List<Scalar> guards = new ArrayList<>();
    if (!own.isEmpty()) {
      guards.add(Conditions.join(function, own));
    }
    List<Scalar> terms = new ArrayList<>(own);
    safeKernels.forEach(term -> terms.add(whereUndecided(guards, term)));
    if (!inOrder.isEmpty()) {
      guards.addAll(safeKernels);
      guards.addAll(inOrder.subList(0, inOrder.size() - 1));
      terms.add(whereUndecided(guards, Conditions.join(function, inOrder)));
    }
    return Conditions.join(function, terms);
  }

  private Scalar whereUndecided(List<Scalar> guards, Scalar rest) {
    boolean isOr = function == ScalarFunction.OR;
    List<Scalar.Branch> decided =
        guards.stream()
            .map(guard -> isOr ? guard : rulesOut(guard))
            .map(decides -> new Scalar.Branch(decides, Conditions.truth(isOr)))
            .toList();
    return decided.isEmpty() ? rest : Scalar.choose(decided, rest);
  }

  private Scalar rulesOut(Scalar term) {
    return Scalar.test(
        ScalarFunction.NOT,
        isFilter ? Scalar.test(ScalarFunction.COALESCE, term, Conditions.truth(false)) : term);
  }

  private static boolean mayFail(Expression term) {
    return Trees.any(
        term,
        part ->
            part.children().nonEmpty()
                && !(part instanceof GetStructField)
                && FunctionTable.mayFail(part));
  }

  static List<Expression> links(BinaryOperator root) {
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
}
