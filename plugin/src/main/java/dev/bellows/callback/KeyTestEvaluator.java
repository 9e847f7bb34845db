package dev.bellows.callback;

import dev.bellows.columnar.BloomWords;
import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.optimizer.filter.KeyTest;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.XXH64;

/** A dynamic filter sees every row of a large scan, and so takes the keys a vector at a time. */
final class KeyTestEvaluator implements Evaluator {
  private final KeyTest test;
  private final CallCounts counts;
  private long[] values = {};

  KeyTestEvaluator(KeyTest test, CallCounts counts) {
    this.test = test;
    this.counts = counts;
  }

  @Override
  public void evaluate(int rows, List<CallbackVector> arguments, CallbackVector result) {
    long start = System.nanoTime();
    CallbackVector keys = arguments.get(0);
    if (values.length < rows) {
      values = new long[rows];
    }
    if (test.isOff()) {
      Arrays.fill(values, 1);
    } else if (keys.type() == ValueType.Simple.STRING) {
      for (int row = 0; row < rows; row++) {
        values[row] = keys.isNull(row) ? 0 : hash(keys, row);
      }
      test.testHashes(values, rows);
    } else {
      for (int row = 0; row < rows; row++) {
        values[row] = keys.isNull(row) ? 0 : keys.bits(row);
      }
      test.testNumbers(values, rows);
    }
    for (int row = 0; row < rows; row++) {
      result.setBits(row, keys.isNull(row) ? 0 : values[row]);
    }
    counts.addKernels(rows, System.nanoTime() - start);
  }

  private static long hash(CallbackVector texts, int row) {
    return XXH64.hashUnsafeBytes(null, texts.address(row), texts.length(row), BloomWords.SEED);
  }
}
