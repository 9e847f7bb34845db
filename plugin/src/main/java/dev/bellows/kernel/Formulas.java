package dev.bellows.kernel;

import dev.bellows.engine.CallbackVector;
import dev.bellows.values.Digits;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * Kernels over values of fixed width, from a formula over their {@link CallbackVector#bits}. They
 * decline where it gives {@link Digits#DECLINED} or a value that the call's type cannot hold, and
 * where a decimal argument needs over 64 bits.
 */
public final class Formulas {
  /** Of three values that are not decimals. */
  public interface Ternary {
    long apply(long first, long second, long third);
  }

  private Formulas() {}

  /** Of the first argument. */
  public static Kernel unary(Expression call, LongUnaryOperator formula) {
    return unary(call, 0, formula);
  }

  public static Kernel unary(Expression call, int position, LongUnaryOperator formula) {
    ValueRange input = rangeOf(call, position);
    ValueRange output = ValueRange.of(call.dataType());
    return (arguments, row, result) ->
        input.isNarrow(arguments[position], row)
            && output.set(result, row, formula.applyAsLong(arguments[position].bits(row)));
  }

  public static Kernel binary(Expression call, LongBinaryOperator formula) {
    ValueRange left = rangeOf(call, 0);
    ValueRange right = rangeOf(call, 1);
    ValueRange output = ValueRange.of(call.dataType());
    return (arguments, row, result) ->
        left.isNarrow(arguments[0], row)
            && right.isNarrow(arguments[1], row)
            && output.set(
                result, row, formula.applyAsLong(arguments[0].bits(row), arguments[1].bits(row)));
  }

  public static Kernel ternary(Expression call, Ternary formula) {
    ValueRange output = ValueRange.of(call.dataType());
    return (arguments, row, result) ->
        output.set(
            result,
            row,
            formula.apply(arguments[0].bits(row), arguments[1].bits(row), arguments[2].bits(row)));
  }

  private static ValueRange rangeOf(Expression call, int position) {
    return ValueRange.of(call.children().apply(position).dataType());
  }
}
