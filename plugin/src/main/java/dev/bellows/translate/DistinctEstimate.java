package dev.bellows.translate;

import dev.bellows.aggregate.RegisterRank;
import dev.bellows.aggregate.SketchAccumulator;
import dev.bellows.aggregate.SparseWords;
import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.AggregateFunction;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Simple;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.aggregate.HyperLogLogPlusPlus;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;

/** {@code approx_count_distinct}. The buffer is the words of Spark's sketch, each a column. */
final class DistinctEstimate extends Summarizing {
  /** A relative error of 1%, whose sketch has 1,639 columns. */
  private static final int MAX_PRECISION = 14;

  private final int precision;
  private final int words;

  private DistinctEstimate(
      HyperLogLogPlusPlus call, SketchAccumulator.Factory factory, Scopes scopes) {
    super(call, factory, scopes);
    precision = factory.precision();
    words = call.aggBufferAttributes().size();
    DataType type = call.child().dataType();
    if (precision > MAX_PRECISION) {
      throw new UnsupportedPlanException("approx_count_distinct with an error under 1%");
    }
    // Spark does not hash these by the bytes that the engine holds.
    if (Types.holdsOpaque(type)
        || type.existsRecursively(part -> part instanceof StringType && !Types.isPlain(part))) {
      throw new UnsupportedPlanException("approx_count_distinct of " + type.simpleString());
    }
  }

  static DistinctEstimate of(HyperLogLogPlusPlus call, Scopes scopes) {
    return new DistinctEstimate(call, new SketchAccumulator.Factory(call.relativeSD()), scopes);
  }

  @Override
  Scalar gather(Scalar value, Measures measures) {
    Scalar rank = scopes.callKernel(new RegisterRank(precision), List.of(value), Simple.INT32);
    return measures.add(AggregateFunction.EACH_VALUE, new ValueType.ListOf(Simple.INT32), rank);
  }

  @Override
  Scalar asBytes(List<Scalar> buffer) {
    return scopes.callKernel(new SparseWords(), buffer, Simple.BINARY);
  }

  @Override
  ValueType bufferType() {
    return new ValueType.Struct(Collections.nCopies(words, Simple.INT64));
  }
}
