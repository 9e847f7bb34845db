package dev.bellows.callback;

import dev.bellows.aggregate.VectorKernel;
import dev.bellows.engine.CallbackVector;
import dev.bellows.optimizer.filter.KeyTest;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** Computes one expression for each row of the engine's vectors. Not safe for several threads. */
interface Evaluator {
  void evaluate(int rows, List<CallbackVector> arguments, CallbackVector result);

  static Evaluator of(Expression expression, boolean hasKernel, CallSite site) {
    if (hasKernel) {
      return VectorKernel.in(expression)
          .<Evaluator>map(kernel -> new VectorEvaluator(kernel.open(), site))
          .orElseGet(() -> new KernelEvaluator(expression, site));
    }
    return KeyTest.in(expression)
        .<Evaluator>map(test -> new KeyTestEvaluator(test, site.counts()))
        .orElseGet(() -> new RowEvaluator(expression, site));
  }
}
