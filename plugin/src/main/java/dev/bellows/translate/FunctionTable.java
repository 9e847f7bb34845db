package dev.bellows.translate;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.interop.Trees;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.BitwiseAnd;
import org.apache.spark.sql.catalyst.expressions.BitwiseOr;
import org.apache.spark.sql.catalyst.expressions.BitwiseXor;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.Contains;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.DateDiff;
import org.apache.spark.sql.catalyst.expressions.DayOfMonth;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.Empty2Null;
import org.apache.spark.sql.catalyst.expressions.EndsWith;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Greatest;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IntegralDivide;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.KnownFloatingPointNormalized;
import org.apache.spark.sql.catalyst.expressions.KnownNotNull;
import org.apache.spark.sql.catalyst.expressions.Least;
import org.apache.spark.sql.catalyst.expressions.Length;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.Lower;
import org.apache.spark.sql.catalyst.expressions.MakeDecimal;
import org.apache.spark.sql.catalyst.expressions.Month;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.Pmod;
import org.apache.spark.sql.catalyst.expressions.Quarter;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.Round;
import org.apache.spark.sql.catalyst.expressions.ShiftRight;
import org.apache.spark.sql.catalyst.expressions.Sqrt;
import org.apache.spark.sql.catalyst.expressions.StartsWith;
import org.apache.spark.sql.catalyst.expressions.StringTrim;
import org.apache.spark.sql.catalyst.expressions.StringTrimLeft;
import org.apache.spark.sql.catalyst.expressions.StringTrimRight;
import org.apache.spark.sql.catalyst.expressions.Substring;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.expressions.Upper;
import org.apache.spark.sql.catalyst.expressions.Year;
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero;

/**
 * The expressions that the engine runs. One belongs here only if, for every input, the engine gives
 * Spark's answer or fails; a failure is replayed on Spark. The others run as Spark's own code.
 */
public final class FunctionTable {
  private static final Map<Class<?>, BiFunction<Expression, Expressions, Scalar>> RULES =
      new HashMap<>();

  /** These pass values on without looking into them, and so take any type. */
  private static final Set<Class<?>> FOR_ANY_TYPE =
      Set.of(
          IsNull.class,
          IsNotNull.class,
          Coalesce.class,
          If.class,
          CaseWhen.class,
          KnownNotNull.class);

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
    rule(IntegralDivide.class, Arithmetic::quotient);
    rule(Pmod.class, Arithmetic::modulus);
    rule(Cast.class, Arithmetic::cast);
    direct(UnaryMinus.class, ScalarFunction.NEGATE);
    direct(Abs.class, ScalarFunction.ABS);
    direct(Sqrt.class, ScalarFunction.SQRT);
    rule(Round.class, Arithmetic::round);
    rule(Greatest.class, (call, scope) -> Arithmetic.extreme(call, ScalarFunction.GREATEST, scope));
    rule(Least.class, (call, scope) -> Arithmetic.extreme(call, ScalarFunction.LEAST, scope));
    direct(BitwiseAnd.class, ScalarFunction.BITWISE_AND);
    direct(BitwiseOr.class, ScalarFunction.BITWISE_OR);
    direct(BitwiseXor.class, ScalarFunction.BITWISE_XOR);
    rule(ShiftRight.class, Arithmetic::shiftRight);
    direct(UnscaledValue.class, ScalarFunction.UNSCALED_VALUE);
    direct(MakeDecimal.class, ScalarFunction.FROM_UNSCALED);
    direct(NormalizeNaNAndZero.class, ScalarFunction.NORMALIZE_ZERO);
    rule(KnownFloatingPointNormalized.class, (tag, scope) -> scope.translate(tag.child()));
    rule(KnownNotNull.class, (tag, scope) -> scope.translate(tag.child()));

    direct(Year.class, ScalarFunction.YEAR);
    direct(Month.class, ScalarFunction.MONTH);
    direct(DayOfMonth.class, ScalarFunction.DAY);
    direct(Quarter.class, ScalarFunction.QUARTER);
    direct(DateAdd.class, ScalarFunction.ADD_DAYS);
    direct(DateDiff.class, ScalarFunction.DAYS_BETWEEN);

    direct(StartsWith.class, ScalarFunction.STARTS_WITH);
    direct(EndsWith.class, ScalarFunction.ENDS_WITH);
    direct(Contains.class, ScalarFunction.CONTAINS);
    rule(Concat.class, (call, scope) -> Strings.ofText(call, ScalarFunction.CONCAT, scope));
    rule(Length.class, (call, scope) -> Strings.ofText(call, ScalarFunction.LENGTH, scope));
    rule(Upper.class, (call, scope) -> Strings.changeCase(call, ScalarFunction.UPPER, scope));
    rule(Lower.class, (call, scope) -> Strings.changeCase(call, ScalarFunction.LOWER, scope));
    rule(StringTrim.class, (call, scope) -> Strings.trim(call, ScalarFunction.TRIM, scope));
    rule(
        StringTrimLeft.class, (call, scope) -> Strings.trim(call, ScalarFunction.TRIM_LEFT, scope));
    rule(
        StringTrimRight.class,
        (call, scope) -> Strings.trim(call, ScalarFunction.TRIM_RIGHT, scope));
    rule(Empty2Null.class, Strings::nullIfEmpty);
    rule(Like.class, Strings::like);
    rule(Substring.class, Strings::substring);
  }

  private FunctionTable() {}

  static Scalar translate(Expression expression, Expressions scope) {
    BiFunction<Expression, Expressions, Scalar> rule = RULES.get(expression.getClass());
    if (rule == null) {
      throw new UnsupportedPlanException(nameOf(expression));
    }
    if (!FOR_ANY_TYPE.contains(expression.getClass()) && !Arithmetic.isNull(expression)) {
      Stream.concat(Stream.of(expression), Trees.children(expression).stream())
          .map(Expression::dataType)
          .filter(type -> !Types.isPlain(type))
          .findFirst()
          .ifPresent(
              type -> {
                throw Types.unsupported(type);
              });
    }
    return rule.apply(expression, scope);
  }

  static String nameOf(Expression call) {
    return "the function " + call.prettyName().toLowerCase(Locale.ROOT);
  }

  /** The expressions of which the engine computes at least some forms. */
  public static Set<Class<?>> kinds() {
    return Collections.unmodifiableSet(RULES.keySet());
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
