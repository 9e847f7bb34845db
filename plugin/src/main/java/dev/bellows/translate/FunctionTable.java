package dev.bellows.translate;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.UnsupportedPlanException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Contains;
import org.apache.spark.sql.catalyst.expressions.DayOfMonth;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.EndsWith;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.KnownFloatingPointNormalized;
import org.apache.spark.sql.catalyst.expressions.KnownNotNull;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.MakeDecimal;
import org.apache.spark.sql.catalyst.expressions.Month;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.StartsWith;
import org.apache.spark.sql.catalyst.expressions.Substring;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.expressions.Year;
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero;

/**
 * The expressions that the engine runs. One belongs here only if, for every input, the engine gives
 * Spark's answer or fails; a failure is replayed on Spark.
 */
final class FunctionTable {
  private static final Map<Class<?>, BiFunction<Expression, Expressions, Scalar>> RULES =
      new HashMap<>();

  static {
    direct(Not.class, ScalarFunction.NOT);
    direct(IsNull.class, ScalarFunction.IS_NULL);
    direct(IsNotNull.class, ScalarFunction.IS_NOT_NULL);
    direct(Coalesce.class, ScalarFunction.COALESCE);
    direct(EqualTo.class, ScalarFunction.EQUAL);
    direct(EqualNullSafe.class, ScalarFunction.NOT_DISTINCT);
    direct(LessThan.class, ScalarFunction.LESS);
    direct(LessThanOrEqual.class, ScalarFunction.LESS_OR_EQUAL);
    direct(GreaterThan.class, ScalarFunction.GREATER);
    direct(GreaterThanOrEqual.class, ScalarFunction.GREATER_OR_EQUAL);
    rule(And.class, (and, scope) -> Conditions.chain(and, ScalarFunction.AND, scope));
    rule(Or.class, (or, scope) -> Conditions.chain(or, ScalarFunction.OR, scope));
    rule(If.class, Conditions::ifElse);
    rule(CaseWhen.class, Conditions::caseWhen);
    rule(In.class, Conditions::in);
    rule(InSet.class, Conditions::inSet);

    rule(Add.class, Arithmetic::add);
    rule(Subtract.class, Arithmetic::subtract);
    rule(Multiply.class, Arithmetic::multiply);
    rule(Divide.class, Arithmetic::divide);
    rule(Remainder.class, Arithmetic::remainder);
    rule(Cast.class, Arithmetic::cast);
    direct(UnaryMinus.class, ScalarFunction.NEGATE);
    direct(Abs.class, ScalarFunction.ABS);
    direct(UnscaledValue.class, ScalarFunction.UNSCALED_VALUE);
    direct(MakeDecimal.class, ScalarFunction.FROM_UNSCALED);
    direct(NormalizeNaNAndZero.class, ScalarFunction.NORMALIZE_ZERO);
    rule(KnownFloatingPointNormalized.class, (tag, scope) -> scope.translate(tag.child()));
    rule(KnownNotNull.class, (tag, scope) -> scope.translate(tag.child()));

    direct(Year.class, ScalarFunction.YEAR);
    direct(Month.class, ScalarFunction.MONTH);
    direct(DayOfMonth.class, ScalarFunction.DAY);

    rule(StartsWith.class, (call, scope) -> Strings.test(call, ScalarFunction.STARTS_WITH, scope));
    rule(EndsWith.class, (call, scope) -> Strings.test(call, ScalarFunction.ENDS_WITH, scope));
    rule(Contains.class, (call, scope) -> Strings.test(call, ScalarFunction.CONTAINS, scope));
    rule(Like.class, Strings::like);
    rule(Substring.class, Strings::substring);
  }

  private FunctionTable() {}

  static Scalar translate(Expression expression, Expressions scope) {
    BiFunction<Expression, Expressions, Scalar> rule = RULES.get(expression.getClass());
    if (rule == null) {
      throw new UnsupportedPlanException(
          "the function " + expression.prettyName().toLowerCase(Locale.ROOT));
    }
    return rule.apply(expression, scope);
  }

  private static void direct(Class<? extends Expression> type, ScalarFunction function) {
    rule(
        type,
        (call, scope) -> Scalar.call(function, Types.of(call.dataType()), scope.arguments(call)));
  }

  private static <E extends Expression> void rule(
      Class<E> type, BiFunction<E, Expressions, Scalar> rule) {
    RULES.put(type, (expression, scope) -> rule.apply(type.cast(expression), scope));
  }
}
