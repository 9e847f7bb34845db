package dev.bellows.translate;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Constant;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType.Simple;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Empty2Null;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Substring;

/** String functions, in the forms in which Spark and the engine agree. */
final class Strings {
  private Strings() {}

  /** For functions that Spark also has for binary, or for no argument. */
  static Scalar ofText(Expression call, ScalarFunction function, Expressions scope) {
    List<Scalar> arguments = scope.arguments(call);
    if (arguments.isEmpty()
        || arguments.stream().anyMatch(value -> value.type() != Simple.STRING)) {
      throw new UnsupportedPlanException(call.prettyName() + " of anything but text");
    }
    return Scalar.call(function, Types.of(call.dataType()), arguments);
  }

  static Scalar concatWithSeparator(Expression call, Expressions scope) {
    if (call.children().size() < 2) {
      throw new UnsupportedPlanException("concat_ws of nothing");
    }
    return ofText(call, ScalarFunction.CONCAT_WS, scope);
  }

  /** Most values of a column have nothing to trim, and the engine passes those on with no copy. */
  static Scalar trim(Expression call, boolean atStart, boolean atEnd, Expressions scope) {
    Scalar trimmed = scope.callKernel(call);
    Optional<Scalar> column = Extractions.reach(call.children().head(), scope);
    if (call.children().size() > 1 || column.isEmpty()) {
      return trimmed;
    }
    Scalar space = Scalar.of(new Constant(Simple.STRING, " "));
    List<Scalar> tests = new ArrayList<>();
    if (atStart) {
      tests.add(Scalar.test(ScalarFunction.STARTS_WITH, column.get(), space));
    }
    if (atEnd) {
      tests.add(Scalar.test(ScalarFunction.ENDS_WITH, column.get(), space));
    }
    return Scalar.choose(Conditions.any(tests), trimmed, column.get());
  }

  /** Spark applies it to the values by which a write is partitioned. */
  static Scalar nullIfEmpty(Empty2Null call, Expressions scope) {
    Scalar text = scope.translate(call.child());
    return Scalar.choose(
        Scalar.test(ScalarFunction.EQUAL, text, Scalar.of(new Constant(Simple.STRING, ""))),
        Conditions.nullOf(Simple.STRING),
        text);
  }

  static Scalar like(Like like, Expressions scope) {
    if (!(like.right() instanceof Literal literal) || literal.value() == null) {
      throw new UnsupportedPlanException("LIKE with a pattern that is not a constant");
    }
    String pattern = literal.value().toString();
    char escape = like.escapeChar();
    List<Scalar> arguments = new ArrayList<>(scope.arguments(like));
    if (pattern.indexOf(escape) >= 0) {
      checkEscapes(pattern, escape);
      arguments.add(Scalar.of(new Constant(Simple.STRING, String.valueOf(escape))));
    }
    return Scalar.call(ScalarFunction.LIKE, Simple.BOOLEAN, arguments);
  }

  static Scalar substring(Substring call, Expressions scope) {
    Scalar text = scope.translate(call.str());
    int position = constant(call.pos());
    int length = constant(call.len());
    if (text.type() != Simple.STRING || position < 0 || length < 0) {
      throw new UnsupportedPlanException("substring, except of text and with constants from 0 up");
    }
    return Scalar.call(
        ScalarFunction.SUBSTRING,
        Simple.STRING,
        text,
        // Spark takes position 0 for 1.
        Scalar.of(new Constant(Simple.INT32, Math.max(position, 1))),
        Scalar.of(new Constant(Simple.INT32, length)));
  }

  // Spark refuses to escape anything else, and the engine wants an escape of one byte.
  private static void checkEscapes(String pattern, char escape) {
    for (int i = pattern.indexOf(escape); i >= 0; i = pattern.indexOf(escape, i + 2)) {
      if (escape == 0
          || escape > Byte.MAX_VALUE
          || escape == '%'
          || escape == '_'
          || i + 1 == pattern.length()
          || ("%_" + escape).indexOf(pattern.charAt(i + 1)) < 0) {
        throw new UnsupportedPlanException("LIKE with an unusual escape");
      }
    }
  }

  private static int constant(Expression expression) {
    return expression instanceof Literal literal && literal.value() instanceof Integer number
        ? number
        : -1;
  }
}
