package dev.bellows.translate;

import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.kernel.hash.Membership;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.KnownFloatingPointNormalized;
import org.apache.spark.sql.catalyst.expressions.KnownNotNull;
import org.apache.spark.sql.catalyst.expressions.KnownNullable;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;

/** Comparisons, Boolean logic and branches. */
final class LogicFunctions {
  /** A list that is too long to compare with one by one. */
  private static final String NUMBERS =
      IntStream.range(-4, 36)
          .mapToObj(i -> String.valueOf(3 * i))
          .collect(Collectors.joining(", "));

  private LogicFunctions() {}

  static void addTo(FunctionEntries table) {
    table.add(Not.class).direct(ScalarFunction.NOT).cannotFail();
    table.add(IsNull.class).direct(ScalarFunction.IS_NULL).forAnyType().cannotFail();
    table.add(IsNotNull.class).direct(ScalarFunction.IS_NOT_NULL).forAnyType().cannotFail();
    table.add(Coalesce.class).direct(ScalarFunction.COALESCE).forAnyType().cannotFail();
    table.add(EqualTo.class).direct(ScalarFunction.EQUAL).forComparableTypes().cannotFail();
    table
        .add(EqualNullSafe.class)
        .direct(ScalarFunction.NOT_DISTINCT)
        .forComparableTypes()
        .cannotFail();
    table.add(LessThan.class).direct(ScalarFunction.LESS).forComparableTypes().cannotFail();
    table
        .add(LessThanOrEqual.class)
        .direct(ScalarFunction.LESS_OR_EQUAL)
        .forComparableTypes()
        .cannotFail();
    table.add(GreaterThan.class).direct(ScalarFunction.GREATER).forComparableTypes().cannotFail();
    table
        .add(GreaterThanOrEqual.class)
        .direct(ScalarFunction.GREATER_OR_EQUAL)
        .forComparableTypes()
        .cannotFail();
    table
        .add(And.class)
        .engine((and, scope) -> Chains.translate(and, ScalarFunction.AND, scope))
        .cannotFail();
    table
        .add(Or.class)
        .engine((or, scope) -> Chains.translate(or, ScalarFunction.OR, scope))
        .cannotFail();
    table.add(If.class).engine(Conditions::ifElse).forAnyType().cannotFail();
    table.add(CaseWhen.class).engine(Conditions::caseWhen).forAnyType().cannotFail();
    table.add(In.class).engine(InLists::in).forComparableTypes().cannotFail();
    table
        .add(InSet.class)
        .engine(InLists::inSet)
        .forComparableTypes()
        .kernel(Membership::new)
        .cannotFail()
        .named("in")
        .signature(
            "bool: {$int;$long;$decimal;$double} {;NOT }IN (0, " + NUMBERS + "{;, NULL})",
            "bool: $string IN ('', 'a', 'é', "
                + NUMBERS.replaceAll("-?\\d+", "'$0'")
                + "{;, NULL})")
        .example(
            "i IN (" + NUMBERS + ")", "numeral IN (" + NUMBERS.replaceAll("-?\\d+", "'$0'") + ")");
    table
        .add(KnownFloatingPointNormalized.class)
        .engine((tag, scope) -> scope.translate(tag.child()))
        .cannotFail();
    table
        .add(KnownNullable.class)
        .engine((tag, scope) -> scope.translate(tag.child()))
        .forAnyType()
        .cannotFail();
    table
        .add(KnownNotNull.class)
        .engine((tag, scope) -> scope.translate(tag.child()))
        .forAnyType()
        .cannotFail();
  }
}
