package dev.bellows.translate;

import dev.bellows.engine.plan.ScalarFunction;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.Contains;
import org.apache.spark.sql.catalyst.expressions.Empty2Null;
import org.apache.spark.sql.catalyst.expressions.EndsWith;
import org.apache.spark.sql.catalyst.expressions.Length;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.Lower;
import org.apache.spark.sql.catalyst.expressions.StartsWith;
import org.apache.spark.sql.catalyst.expressions.StringTrim;
import org.apache.spark.sql.catalyst.expressions.StringTrimLeft;
import org.apache.spark.sql.catalyst.expressions.StringTrimRight;
import org.apache.spark.sql.catalyst.expressions.Substring;
import org.apache.spark.sql.catalyst.expressions.Upper;
import org.apache.spark.sql.types.StringType;

/** Functions of text and binary. */
final class TextFunctions {
  private TextFunctions() {}

  static void addTo(FunctionEntries table) {
    table.add(StartsWith.class).direct(ScalarFunction.STARTS_WITH).cannotFail();
    table.add(EndsWith.class).direct(ScalarFunction.ENDS_WITH).cannotFail();
    table.add(Contains.class).direct(ScalarFunction.CONTAINS).cannotFail();
    table
        .add(Concat.class)
        .engine((call, scope) -> Strings.ofText(call, ScalarFunction.CONCAT, scope))
        .cannotFailIf(call -> call.dataType() instanceof StringType);
    table
        .add(Length.class)
        .engine((call, scope) -> Strings.ofText(call, ScalarFunction.LENGTH, scope))
        .cannotFail();
    table
        .add(Upper.class)
        .engine((call, scope) -> Strings.changeCase(call, ScalarFunction.UPPER, scope))
        .cannotFail();
    table
        .add(Lower.class)
        .engine((call, scope) -> Strings.changeCase(call, ScalarFunction.LOWER, scope))
        .cannotFail();
    table
        .add(StringTrim.class)
        .engine((call, scope) -> Strings.trim(call, ScalarFunction.TRIM, scope))
        .cannotFail();
    table
        .add(StringTrimLeft.class)
        .engine((call, scope) -> Strings.trim(call, ScalarFunction.TRIM_LEFT, scope))
        .cannotFail();
    table
        .add(StringTrimRight.class)
        .engine((call, scope) -> Strings.trim(call, ScalarFunction.TRIM_RIGHT, scope))
        .cannotFail();
    table.add(Empty2Null.class).engine(Strings::nullIfEmpty).cannotFail();
    table.add(Like.class).engine(Strings::like).cannotFailIf(like -> like.right().foldable());
    table.add(Substring.class).engine(Strings::substring).cannotFail();
  }
}
