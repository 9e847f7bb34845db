package dev.bellows.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.ValueType.Simple;
import java.lang.ref.Reference;
import java.util.Random;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.ApproximatePercentile;
import org.apache.spark.sql.catalyst.expressions.aggregate.Percentile;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

/** Holds the accumulators to Spark's own code, whose formulas differ between its versions. */
class AccumulatorPropertyTest {
  private static final Expression VALUE = new BoundReference(0, DataTypes.DoubleType, true);
  private static final double[] ODD = {
    Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, -Double.MAX_VALUE, -0.0
  };

  private final Random random = new Random(1);

  @Test
  void exactPercentilesAreSparks() {
    for (int trial = 0; trial < 300; trial++) {
      Percentile function = new Percentile(VALUE, percentage(), random.nextBoolean());
      double[] values = values();
      var expected = function.createAggregationBuffer();
      CallbackVector entries = CallbackVector.allocate(CountedKey.TYPE, values.length);
      for (int row = 0; row < values.length; row++) {
        function.update(expected, new GenericInternalRow(new Object[] {values[row]}));
        entries.setBits(row, FloatKey.of(values[row]));
        entries.setUpperBits(row, 1);
      }
      Accumulator actual = new PercentileAccumulator.Factory(function).create();
      actual.clear();
      actual.addValues(new CallbackVector[] {entries}, 0, values.length);
      assertThat((Object) result(actual)).isEqualTo(function.eval(expected));
    }
  }

  @Test
  void summariesAndTheirMergesAreSparks() {
    for (int trial = 0; trial < 100; trial++) {
      Literal accuracy = new Literal(1 + random.nextInt(200), DataTypes.IntegerType);
      ApproximatePercentile function = new ApproximatePercentile(VALUE, percentage(), accuracy);
      Accumulator.Factory factory = new QuantileAccumulator.Factory(function);
      var expected = function.createAggregationBuffer();
      Accumulator actual = factory.create();
      actual.clear();
      for (int task = random.nextInt(4); task >= 0; task--) {
        double[] values = values();
        var sparks = function.createAggregationBuffer();
        CallbackVector column = CallbackVector.allocate(Simple.DOUBLE, values.length);
        for (int row = 0; row < values.length; row++) {
          sparks.add(values[row]);
          column.setBits(row, Double.doubleToLongBits(values[row]));
        }
        Accumulator part = factory.create();
        part.clear();
        part.addValues(new CallbackVector[] {column}, 0, values.length);
        CallbackVector buffer = CallbackVector.allocate(Simple.BINARY, 1);
        part.writeBuffer(buffer, 0);
        try {
          assertThat(Vectors.bytes(buffer, 0).getBytes()).isEqualTo(function.serialize(sparks));
          actual.addBuffer(buffer.address(0), buffer.length(0));
        } finally {
          Reference.reachabilityFence(buffer);
        }
        expected.merge(sparks);
      }
      assertThat((Object) result(actual)).isEqualTo(function.eval(expected));
    }
  }

  private Literal percentage() {
    return new Literal(random.nextInt(101) / 100.0, DataTypes.DoubleType);
  }

  private double[] values() {
    boolean hasOdd = random.nextInt(4) == 0;
    int range = 1 + random.nextInt(500);
    return random
        .ints(1 + random.nextInt(300), 1, range + 1)
        .mapToDouble(n -> hasOdd && n % 9 == 0 ? ODD[random.nextInt(ODD.length)] : n / -7.0 + 9.1)
        .toArray();
  }

  private static double result(Accumulator accumulator) {
    CallbackVector result = CallbackVector.allocate(Simple.DOUBLE, 1);
    accumulator.writeResult(result, 0);
    return Double.longBitsToDouble(result.bits(0));
  }
}
