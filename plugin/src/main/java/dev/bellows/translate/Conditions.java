package dev.bellows.translate;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Constant;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.interop.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.If;

/** Conditions and branches. */
final class Conditions {
  private Conditions() {}

  static Scalar truth(boolean value) {
    return Scalar.of(new Constant(ValueType.Simple.BOOLEAN, value));
  }

  static Scalar integer(int value) {
    return Scalar.of(new Constant(ValueType.Simple.INT32, value));
  }

  static Scalar bigint(long value) {
    return Scalar.of(new Constant(ValueType.Simple.INT64, value));
  }

  static Scalar all(List<Scalar> terms) {
    return terms.isEmpty() ? truth(true) : join(ScalarFunction.AND, terms);
  }

  static Scalar any(List<Scalar> terms) {
    return join(ScalarFunction.OR, terms);
  }

  static Scalar join(ScalarFunction function, List<Scalar> terms) {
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

  static Scalar nullOf(ValueType type) {
    return Scalar.of(new Constant(type, null));
  }
}
