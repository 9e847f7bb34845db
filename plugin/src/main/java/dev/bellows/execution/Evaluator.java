package dev.bellows.execution;

import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.optimizer.filter.KeyTest;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.unsafe.types.UTF8String;

/** Computes one expression for each row of the engine's vectors. Not safe for several threads. */
interface Evaluator {
  void evaluate(int rows, List<CallbackVector> arguments, CallbackVector result);

  static Evaluator of(Expression expression, TaskContext task) {
    return KeyTest.in(expression)
        .map(Evaluator::of)
        .orElseGet(() -> new RowEvaluator(expression, task));
  }

  /** It sees every row of a large scan, and so reads the keys in place. */
  private static Evaluator of(KeyTest test) {
    return (rows, arguments, result) -> {
      CallbackVector keys = arguments.get(0);
      boolean text = keys.type() == ValueType.Simple.STRING;
      for (int row = 0; row < rows; row++) {
        boolean holds =
            !keys.isNull(row)
                && (text
                    ? test.mayHold(
                        UTF8String.fromAddress(null, keys.address(row), keys.length(row)))
                    : test.mayHold(keys.bits(row)));
        result.setBits(row, holds ? 1 : 0);
      }
    };
  }
}
