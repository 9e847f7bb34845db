package dev.bellows.callback;

import dev.bellows.aggregate.VectorKernel;
import dev.bellows.engine.CallbackVector;
import java.util.List;

/** Runs a kernel of an aggregate, which leaves no row to Spark's code. */
record VectorEvaluator(VectorKernel.Body kernel, CallSite site) implements Evaluator {
  @Override
  public void evaluate(int rows, List<CallbackVector> arguments, CallbackVector result) {
    long start = System.nanoTime();
    site.checkKilled().run();
    kernel.apply(rows, arguments, result);
    site.counts().addKernels(rows, System.nanoTime() - start);
  }
}
