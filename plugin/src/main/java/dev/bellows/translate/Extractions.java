package dev.bellows.translate;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Constant;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.interop.TypeShim;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.apache.spark.sql.catalyst.expressions.ArrayContains;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ElementAt;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;
import org.apache.spark.sql.catalyst.expressions.GetArrayStructFields;
import org.apache.spark.sql.catalyst.expressions.GetMapValue;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.catalyst.expressions.Size;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Looks into the structs, arrays and maps of columns by constants. That is cheap, so it is done
 * even for the arguments of Spark's code.
 */
final class Extractions {
  private static final Map<Class<?>, BiFunction<Expression, Scalar, Optional<Scalar>>> RULES =
      new HashMap<>();

  static {
    rule(IsNull.class, (test, value) -> Optional.of(Scalar.test(ScalarFunction.IS_NULL, value)));
    rule(
        IsNotNull.class,
        (test, value) -> Optional.of(Scalar.test(ScalarFunction.IS_NOT_NULL, value)));
    rule(GetStructField.class, (get, struct) -> Optional.of(struct.part(get.ordinal())));
    rule(
        GetArrayStructFields.class,
        (get, list) ->
            Optional.of(list)
                .filter(Extractions::holdsStructs)
                .map(structs -> fieldOfEach(structs, get.ordinal())));
    rule(Size.class, Extractions::size);
    rule(GetArrayItem.class, Extractions::item);
    rule(GetMapValue.class, (get, map) -> lookUp(map, get.key()));
    rule(ElementAt.class, (get, map) -> lookUp(map, get.right()));
    rule(
        ArrayContains.class,
        (test, list) ->
            constant(test.right())
                .map(value -> Scalar.test(ScalarFunction.HAS_ELEMENT, list, value)));
  }

  private Extractions() {}

  static Set<Class<?>> kinds() {
    return Collections.unmodifiableSet(RULES.keySet());
  }

  /**
   * Empty unless the expression is a column or a lambda's parameter, or a chain of these functions
   * over one.
   */
  static Optional<Scalar> reach(Expression expression, Expressions scope) {
    if (expression instanceof Attribute column) {
      return Optional.of(scope.column(column));
    }
    if (expression instanceof NamedLambdaVariable parameter) {
      return scope.parameter(parameter);
    }
    BiFunction<Expression, Scalar, Optional<Scalar>> rule = RULES.get(expression.getClass());
    return rule == null
        ? Optional.empty()
        : reach(expression.children().head(), scope)
            .filter(value -> value.type() instanceof ValueType.Nested)
            .flatMap(value -> rule.apply(expression, value));
  }

  /** A value that Spark's code computes is not brought whole to the engine for a part of it. */
  static Scalar ofComputed(Expression call, Expressions scope) {
    int earlierCalls = scope.callsMade();
    Scalar value = scope.translate(call.children().head());
    if (scope.callsMade() > earlierCalls) {
      throw scope.latestReason();
    }
    return Optional.of(value)
        .filter(whole -> whole.type() instanceof ValueType.Nested)
        .flatMap(whole -> Objects.requireNonNull(RULES.get(call.getClass())).apply(call, whole))
        .orElseThrow(() -> Types.unsupported(call.children().head().dataType()));
  }

  static Scalar fieldOfEach(Scalar structs, int position) {
    ValueType field = structs.type().parts().get(0).parts().get(position);
    return Scalar.call(
        ScalarFunction.FIELD_OF_EACH,
        new ValueType.ListOf(field),
        structs,
        Conditions.integer(position + 1));
  }

  static Scalar length(Scalar sequence) {
    return Scalar.call(ScalarFunction.SIZE, ValueType.Simple.INT32, sequence);
  }

  private static Optional<Scalar> size(Size call, Scalar sequence) {
    Scalar length = length(sequence);
    return Optional.of(
        call.legacySizeOfNull()
            ? Scalar.call(ScalarFunction.COALESCE, length.type(), length, Conditions.integer(-1))
            : length);
  }

  private static boolean holdsStructs(Scalar list) {
    return list.type().parts().get(0) instanceof ValueType.Struct;
  }

  private static Optional<Scalar> item(GetArrayItem get, Scalar list) {
    if (!(get.ordinal() instanceof Literal literal && literal.value() instanceof Integer index)
        || index < 0) {
      return Optional.empty();
    }
    Scalar position = Scalar.of(new Constant(ValueType.Simple.INT64, index + 1L));
    if (get.failOnError()) {
      position =
          Scalar.call(
              ScalarFunction.FAIL_IF,
              position.type(),
              Scalar.test(ScalarFunction.LESS_OR_EQUAL, length(list), Conditions.integer(index)),
              position);
    }
    return Optional.of(
        Scalar.call(
            ScalarFunction.ELEMENT, ((ValueType.ListOf) list.type()).element(), list, position));
  }

  private static Optional<Scalar> lookUp(Scalar sequence, Expression key) {
    return sequence.type() instanceof ValueType.MapOf map
        ? constant(key)
            .map(value -> Scalar.call(ScalarFunction.LOOK_UP, map.value(), sequence, value))
        : Optional.empty();
  }

  private static Optional<Scalar> constant(Expression wanted) {
    return wanted instanceof Literal literal
            && Types.isPlain(literal.dataType())
            && !Types.of(literal.dataType()).isFloatingPoint()
            && !(literal.value() instanceof UTF8String text && !TypeShim.isValid(text))
        ? Optional.of(Scalar.of(Types.constant(literal.dataType(), literal.value())))
        : Optional.empty();
  }

  private static <E extends Expression> void rule(
      Class<E> kind, BiFunction<E, Scalar, Optional<Scalar>> rule) {
    RULES.put(kind, (call, value) -> rule.apply(kind.cast(call), value));
  }
}
