package dev.bellows.translate;

import dev.bellows.aggregate.Accumulator;
import dev.bellows.aggregate.CountedKey;
import dev.bellows.aggregate.FloatKey;
import dev.bellows.aggregate.ModeAccumulator;
import dev.bellows.aggregate.PercentileAccumulator;
import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Constant;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Simple;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.Mode;
import org.apache.spark.sql.catalyst.expressions.aggregate.Percentile;
import org.apache.spark.sql.catalyst.expressions.aggregate.PercentileBase;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedAggregateWithHashMapAsBuffer;
import org.apache.spark.util.collection.OpenHashMap;

/** Exact percentiles and the mode, for which the engine counts each value of a group. */
final class Counts extends Summarizing {
  static final Scalar ONE = Scalar.of(new Constant(Simple.INT64, 1));

  private final boolean joinsZeros;

  private Counts(
      TypedAggregateWithHashMapAsBuffer bound, Accumulator.Factory factory, Scopes scopes) {
    super(bound, factory, scopes);
    joinsZeros = takesAsEqual(bound, 0.0, -0.0);
  }

  static Counts ofPercentile(PercentileBase call, Scopes scopes) {
    PercentileBase bound = bound(call, PercentileBase.class);
    return new Counts(bound, new PercentileAccumulator.Factory(bound), scopes);
  }

  static Counts ofMode(Mode call, Scopes scopes) {
    Mode bound = bound(call, Mode.class);
    ValueType type = Types.ofKey(call.dataType());
    // Some versions of Spark tell equal values of these apart.
    if (type == Simple.BINARY
        || (type.isFloatingPoint() && !takesAsEqual(bound, Double.NaN, Double.NaN))) {
      throw new UnsupportedPlanException("mode of " + call.dataType().simpleString());
    }
    return new Counts(bound, new ModeAccumulator.Factory(bound), scopes);
  }

  /** A key and its count, as the accumulators take them. */
  static Scalar entry(Scalar key, Scalar count, Scopes scopes) {
    return CountedKey.takes(key.type())
        ? scopes.callKernel(new CountedKey(), List.of(key, count), CountedKey.TYPE)
        : Scalar.struct(List.of(key, count));
  }

  static ValueType entryType(ValueType key) {
    return CountedKey.takes(key)
        ? CountedKey.TYPE
        : new ValueType.Struct(List.of(key, Simple.INT64));
  }

  /** A value and how often it counts. */
  @Override
  public Scalar argument(Expression function, Expressions scope) {
    Scalar value = scope.translate(function.children().head());
    if (!(function instanceof Percentile percentile)) {
      return Scalar.struct(List.of(value, ONE));
    }
    Scalar frequency = scope.translate(percentile.frequencyExpression()).cast(Simple.INT64);
    if (!frequency.equals(ONE)) {
      Scalar isNegative =
          Scalar.test(ScalarFunction.LESS, frequency, Scalar.of(new Constant(Simple.INT64, 0)));
      frequency = Scalar.call(ScalarFunction.FAIL_IF, Simple.INT64, isNegative, frequency);
    }
    return Scalar.struct(List.of(value, frequency));
  }

  @Override
  Scalar gather(Scalar pair, Measures measures) {
    Scalar key = pair.part(0);
    if (key.type().isFloatingPoint()) {
      Scalar value = joinsZeros ? Scalar.call(ScalarFunction.NORMALIZE_ZERO, key.type(), key) : key;
      key = scopes.callKernel(new FloatKey(), List.of(value), Simple.INT64);
    }
    return measures.tally(key, pair.part(1), scopes);
  }

  /** Asks this Spark whether a mode counts two floating-point numbers as one value. */
  private static boolean takesAsEqual(
      TypedAggregateWithHashMapAsBuffer bound, double one, double other) {
    ValueType type = Types.of(bound.child().dataType());
    if (!type.isFloatingPoint() || bound instanceof PercentileBase) {
      return false;
    }
    OpenHashMap<Object, Object> counts = bound.createAggregationBuffer();
    for (double number : new double[] {one, other}) {
      Object value = type == Simple.FLOAT ? (Object) (float) number : (Object) number;
      counts = bound.update(counts, new GenericInternalRow(new Object[] {value}));
    }
    return counts.size() == 1;
  }
}
