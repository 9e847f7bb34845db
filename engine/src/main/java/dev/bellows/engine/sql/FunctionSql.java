package dev.bellows.engine.sql;

import dev.bellows.engine.plan.EngineFunction;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.Tactic;
import dev.bellows.engine.plan.Template;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Decimal;
import dev.bellows.engine.plan.ValueType.Simple;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** DuckDB's spelling of casts, and of the functions that it spells by their types. */
final class FunctionSql {
  /** Decimals and doubles of up to this many digits convert without loss. */
  private static final int DOUBLE_DIGITS = 15;

  private final DecimalSql decimals;

  FunctionSql(Tactic tactic) {
    decimals = new DecimalSql(tactic);
  }

  Sql scalar(EngineFunction function, ValueType type, List<Sql> arguments) {
    Optional<Template> template = function.definition().template();
    return template.isPresent()
        ? Sql.fill(template.get(), type, arguments, "", "")
        : byType((ScalarFunction) function, type, arguments);
  }

  private Sql byType(ScalarFunction function, ValueType type, List<Sql> arguments) {
    Sql first = arguments.get(0);
    Sql last = arguments.get(arguments.size() - 1);
    String text =
        switch (function) {
          case IS_NULL -> "(" + first.evaluated() + " IS NULL)";
          case IS_NOT_NULL -> "(" + first.evaluated() + " IS NOT NULL)";
          // By name, because the optimizer rewrites i + 1 > 5, -i < 0 and sum(i + 1) to lose the
          // overflow.
          case ADD -> sum("add", first, last, type);
          case SUBTRACT -> sum("subtract", first, last, type);
          case MULTIPLY ->
              type instanceof Decimal decimal
                  ? decimals.product(first, last, decimal).text()
                  : call("multiply", arguments);
          case NEGATE ->
              type instanceof Decimal
                  ? "(- " + first + ")"
                  : call("multiply", List.of(first, Sql.cast("-1", type)));
          case DIVIDE ->
              type instanceof Decimal decimal
                  ? decimals.quotient(first, nonZero(last), decimal).text()
                  : "(" + first + " / " + nonZero(last) + ")";
          case WRAPPING_ADD -> wrapping("add", arguments, type);
          case WRAPPING_SUBTRACT -> wrapping("subtract", arguments, type);
          case WRAPPING_MULTIPLY -> wrapping("multiply", arguments, type);
          case WRAPPING_CAST -> lowBits("CAST(" + first + " AS HUGEINT)", type);
          case UNSCALED_VALUE -> DecimalSql.unscaledAsLong(first);
          case FROM_UNSCALED -> DecimalSql.fromUnscaled(first.text(), (Decimal) type).text();
          case LIKE ->
              arguments.size() == 2
                  ? "(" + first + " LIKE " + last + ")"
                  : call("like_escape", arguments);
          case MAKE_STRUCT ->
              Sql.struct(
                  arguments.stream()
                      .map(field -> Sql.cast(field.text(), field.type()).text())
                      .toList());
          case CALLBACK -> callback(type, arguments, false);
          case VOLATILE_CALLBACK -> callback(type, arguments, true);
          default -> throw new IllegalStateException(function + " has no spelling");
        };
    return new Sql(text, type);
  }

  Sql cast(Sql value, ValueType target) {
    ValueType source = value.type();
    if (source instanceof Decimal && target instanceof Decimal decimal) {
      return decimals.cast(value, decimal);
    }
    if (target.isInteger() && (source.isFloatingPoint() || source instanceof Decimal)) {
      return Sql.cast("trunc(" + value + ")", target);
    }
    // Text is the exact way between the two: DuckDB's direct casts round twice.
    if (source == Simple.DOUBLE && target instanceof Decimal) {
      String tooLong = "abs(" + value + ") >= 1e" + DOUBLE_DIGITS;
      return throughText(failIf(tooLong, "a double has too many digits to convert", value), target);
    }
    if (source instanceof Decimal decimal
        && target == Simple.DOUBLE
        && decimal.precision() > DOUBLE_DIGITS) {
      return throughText(value, target);
    }
    return Sql.cast(value.text(), target);
  }

  private String sum(String function, Sql left, Sql right, ValueType type) {
    return type instanceof Decimal decimal
        ? decimals.sum(function, left, right, decimal).text()
        : call(function, List.of(left, right));
  }

  private static String wrapping(String function, List<Sql> arguments, ValueType type) {
    String wide = type == Simple.INT64 ? "HUGEINT" : "BIGINT";
    return lowBits(
        function + "(CAST(" + arguments.get(0) + " AS " + wide + "), " + arguments.get(1) + ")",
        type);
  }

  static String lowBits(String wide, ValueType type) {
    BigInteger half = BigInteger.ONE.shiftLeft(((ArrowType.Int) type.toArrow()).getBitWidth() - 1);
    BigInteger mask = half.shiftLeft(1).subtract(BigInteger.ONE);
    return Sql.cast("subtract(add(" + wide + ", " + half + ") & " + mask + ", " + half + ")", type)
        .text();
  }

  private static String callback(ValueType type, List<Sql> arguments, boolean isVolatile) {
    List<Sql> held =
        arguments.stream()
            .map(value -> Sql.cast(value.text(), CallbackSql.heldAs(value.type())))
            .toList();
    return Sql.cast(call(CallbackSql.functionName(type, isVolatile), held), type).text();
  }

  private static Sql nonZero(Sql divisor) {
    return failIf(divisor + " = 0", "division by zero", divisor);
  }

  private static Sql failIf(String condition, String message, Sql value) {
    return new Sql(
        "(CASE WHEN " + condition + " THEN " + Sql.failure(message) + " ELSE " + value + " END)",
        value.type());
  }

  private static Sql throughText(Sql value, ValueType target) {
    return Sql.cast("CAST(" + value + " AS VARCHAR)", target);
  }

  private static String call(String function, List<Sql> arguments) {
    return function + "(" + Sql.join(", ", arguments) + ")";
  }
}
