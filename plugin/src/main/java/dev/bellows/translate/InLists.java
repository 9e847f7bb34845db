package dev.bellows.translate;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.interop.Scala;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.jspecify.annotations.Nullable;

/**
 * {@code IN}. In most places the engine compares a value with each option in turn, so a long list
 * goes to a kernel.
 */
final class InLists {
  private static final int MAX_COMPARED = 16;

  /** In a filter the engine makes a hash table, and skips row groups that hold no option. */
  private static final int MAX_IN_A_FILTER = 1000;

  private InLists() {}

  static Scalar in(In in, Expressions scope) {
    return in(scope.translate(in.value()), scope.translateAll(Scala.list(in.list())));
  }

  static Scalar inSet(InSet in, Expressions scope) {
    ValueType type = Types.of(in.child().dataType());
    if (type.isFloatingPoint()) {
      // Spark's set tells 0.0 from -0.0, and its comparisons do not.
      return scope.callKernel(in);
    }
    boolean filtersAColumn = scope.isTermOfFilter(in) && in.child() instanceof Attribute;
    if (in.hset().size() > (filtersAColumn ? MAX_IN_A_FILTER : MAX_COMPARED)) {
      Scalar member = scope.callKernel(in);
      return filtersAColumn ? Conditions.all(withBounds(member, in, scope)) : member;
    }
    return in(
        scope.translate(in.child()),
        Scala.stream(in.hset()).map(option -> constant(in, option)).toList());
  }

  /**
   * The engine skips row groups by them. In a filter it does not matter that null becomes false.
   */
  private static List<Scalar> withBounds(Scalar member, InSet in, Expressions scope) {
    List<Object> options = Scala.stream(in.hset()).filter(Objects::nonNull).toList();
    Comparator<Object> order = TypeUtils.getInterpretedOrdering(in.child().dataType());
    Scalar column = scope.translate(in.child());
    return List.of(
        Scalar.test(
            ScalarFunction.GREATER_OR_EQUAL, column, constant(in, Collections.min(options, order))),
        Scalar.test(
            ScalarFunction.LESS_OR_EQUAL, column, constant(in, Collections.max(options, order))),
        member);
  }

  private static Scalar constant(InSet in, @Nullable Object option) {
    return Scalar.of(Types.constant(in.child().dataType(), option));
  }

  private static Scalar in(Scalar value, List<Scalar> options) {
    if (options.isEmpty()) {
      throw new UnsupportedPlanException("an empty IN list");
    }
    return value.in(options);
  }
}
