package dev.bellows.translate;

import static dev.bellows.translate.Conditions.bigint;

import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType.Simple;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.ElementAt;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;

/**
 * Takes an element from an array column by a computed position. It repeats the array, and so leaves
 * one that must itself be computed to a kernel.
 */
final class Indexing {
  private Indexing() {}

  static Scalar item(GetArrayItem call, Expressions scope) {
    Scalar list = column(call.child(), scope);
    Scalar index = scope.translate(call.ordinal());
    if (index.type() == Simple.INT64) {
      index = Scalar.call(ScalarFunction.WRAPPING_CAST, Simple.INT32, index);
    }
    Scalar position =
        Scalar.call(ScalarFunction.ADD, Simple.INT64, index.cast(Simple.INT64), bigint(1));
    // There is nothing at position 0.
    position = Scalar.choose(isLess(position, bigint(0)), bigint(0), position);
    return call.failOnError() ? checked(list, position, true) : at(list, position);
  }

  static Scalar element(ElementAt call, Expressions scope) {
    if (call.defaultValueOutOfBound().isDefined()) {
      throw new UnsupportedPlanException("element_at with a default");
    }
    Scalar list = column(call.left(), scope);
    return checked(list, scope.translate(call.right()).cast(Simple.INT64), call.failOnError());
  }

  /** Fails at position 0, and beyond the ends if asked to, unless the array is null. */
  private static Scalar checked(Scalar list, Scalar position, boolean failsBeyond) {
    List<Scalar> faults = new ArrayList<>();
    faults.add(Scalar.test(ScalarFunction.EQUAL, position, bigint(0)));
    if (failsBeyond) {
      faults.add(
          isLess(
              Scalar.call(ScalarFunction.SIZE, Simple.INT64, list),
              Scalar.call(ScalarFunction.ABS, Simple.INT64, position)));
    }
    Scalar fails =
        Conditions.all(
            List.of(Scalar.test(ScalarFunction.IS_NOT_NULL, list), Conditions.any(faults)));
    return at(list, Scalar.call(ScalarFunction.FAIL_IF, Simple.INT64, fails, position));
  }

  private static Scalar at(Scalar list, Scalar position) {
    return Scalar.call(ScalarFunction.ELEMENT, list.type().parts().get(0), list, position);
  }

  private static Scalar column(Expression list, Expressions scope) {
    return Extractions.reach(list, scope)
        .orElseThrow(() -> new UnsupportedPlanException("an element of a computed array"));
  }

  private static Scalar isLess(Scalar left, Scalar right) {
    return Scalar.test(ScalarFunction.LESS, left, right);
  }
}
