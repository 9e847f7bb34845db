package dev.bellows.aggregate;

import dev.bellows.engine.CallbackVector;
import java.util.Arrays;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.Percentile;
import org.apache.spark.sql.catalyst.expressions.aggregate.PercentileBase;
import org.apache.spark.sql.catalyst.expressions.aggregate.PercentileDisc;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.collection.OpenHashMap;

/** {@code percentile} and {@code percentile_disc}, of which Spark makes the median and its kin. */
public final class PercentileAccumulator extends CountingAccumulator {
  /** The function is bound. */
  public record Factory(PercentileBase function) implements Accumulator.Factory {
    @Override
    public Accumulator create() {
      return new PercentileAccumulator(function);
    }
  }

  /** Spark 4.3 adds a share of the gap to the lower value. Earlier ones weigh the two values. */
  private static final boolean STEPS_FROM_LOWER = stepsFromLower();

  private final PercentileBase function;
  private final boolean isDescending;
  private final double[] percentages;
  private final double[] results;

  /** For each entry in the wanted order, the rows up to and with it. */
  private long[] ranks = {};

  private PercentileAccumulator(PercentileBase function) {
    super(function);
    this.function = function;
    isDescending = function.reverse();
    percentages = Percentages.of(function.percentageExpression());
    results = new double[percentages.length];
  }

  @Override
  void evaluate(CallbackVector result, int row) {
    if (counts.holdsObjects() || !findAll()) {
      Vectors.set(result, row, counts.evaluate(function, 0));
    } else {
      Vectors.setNumbers(result, row, results);
    }
  }

  /** False if only Spark knows the sign of a zero among the results. */
  private boolean findAll() {
    int size = counts.size();
    if (ranks.length < size) {
      ranks = new long[Math.max(size, 2 * ranks.length)];
    }
    long rows = 0;
    for (int i = 0; i < size; i++) {
      rows = Math.addExact(rows, counts.count(isDescending ? size - 1 - i : i));
      ranks[i] = rows;
    }
    boolean hasZero = false;
    for (int i = 0; i < percentages.length; i++) {
      results[i] = find(percentages[i], rows);
      hasZero |= results[i] == 0;
    }
    return !(hasZero && counts.hasBothZeros());
  }

  private double find(double percentage, long rows) {
    if (function instanceof PercentileDisc discrete && !discrete.legacyCalculation()) {
      return counts.asDouble(entryAt((long) Math.ceil(rows * percentage)));
    }
    double position = (rows - 1) * percentage;
    long before = (long) Math.floor(position);
    long after = (long) Math.ceil(position);
    int lowerEntry = entryAt(before + 1);
    int higherEntry = entryAt(after + 1);
    double lower = counts.asDouble(lowerEntry);
    if (lowerEntry == higherEntry || function instanceof PercentileDisc) {
      return lower;
    }
    double higher = counts.asDouble(higherEntry);
    return STEPS_FROM_LOWER
        ? lower + (position - before) * (higher - lower)
        : (after - position) * lower + (position - before) * higher;
  }

  /** Of the row with this rank, from 1. */
  private int entryAt(long rank) {
    int size = counts.size();
    int found = Arrays.binarySearch(ranks, 0, size, rank);
    int position = Objects.checkIndex(found < 0 ? -found - 1 : found, size);
    return isDescending ? size - 1 - position : position;
  }

  /** Only the gap between the two furthest numbers overflows. */
  private static boolean stepsFromLower() {
    Percentile median =
        new Percentile(
            new BoundReference(0, DataTypes.DoubleType, true),
            new Literal(0.5, DataTypes.DoubleType));
    OpenHashMap<Object, Object> counts = median.createAggregationBuffer();
    counts.update(-Double.MAX_VALUE, 1L);
    counts.update(Double.MAX_VALUE, 1L);
    return ((Double) median.eval(counts)).isInfinite();
  }
}
