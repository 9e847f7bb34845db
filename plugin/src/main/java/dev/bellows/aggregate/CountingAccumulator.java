package dev.bellows.aggregate;

import dev.bellows.engine.CallbackVector;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedAggregateWithHashMapAsBuffer;

/** An aggregate whose buffer is its {@link ValueCounts}. */
abstract class CountingAccumulator implements Accumulator {
  final ValueCounts counts;

  CountingAccumulator(TypedAggregateWithHashMapAsBuffer function) {
    counts = new ValueCounts(function.child().dataType());
  }

  @Override
  public final void clear() {
    counts.clear();
  }

  @Override
  public final void addValues(CallbackVector[] fields, int first, int end) {
    counts.addValues(fields, first, end);
  }

  @Override
  public final void addBuffer(long address, int length) {
    counts.addBuffer(address);
  }

  @Override
  public final void writeBuffer(CallbackVector result, int row) {
    counts.writeBuffer(result, row);
  }

  @Override
  public final void writeResult(CallbackVector result, int row) {
    counts.settle();
    if (counts.size() == 0) {
      result.setNull(row);
    } else {
      evaluate(result, row);
    }
  }

  /** There is a value, and one entry for each. */
  abstract void evaluate(CallbackVector result, int row);
}
