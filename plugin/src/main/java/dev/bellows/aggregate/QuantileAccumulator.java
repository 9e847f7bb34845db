package dev.bellows.aggregate;

import dev.bellows.engine.CallbackVector;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.ApproximatePercentile;
import org.apache.spark.sql.catalyst.util.QuantileSummaries;

/**
 * {@code percentile_approx}: Spark's Greenwald-Khanna summary, in arrays of numbers. The same
 * values and buffers in the same order give Spark's very samples.
 *
 * <p>Spark's buffer is the size at which it compresses, the relative error, the number of rows, the
 * number of samples, and then the samples.
 */
public final class QuantileAccumulator implements Accumulator {
  /** The function's percentages and accuracy are literals. */
  public record Factory(ApproximatePercentile function) implements Accumulator.Factory {
    @Override
    public Accumulator create() {
      return new QuantileAccumulator(function);
    }
  }

  private static final int MAX_WAITING = QuantileSummaries.defaultHeadSize();
  private static final int MAX_SAMPLES = QuantileSummaries.defaultCompressThreshold();
  private static final int ROWS_OFFSET = Integer.BYTES + Double.BYTES;
  private static final int HEADER_BYTES = ROWS_OFFSET + Long.BYTES + Integer.BYTES;
  private static final int SAMPLE_BYTES = Double.BYTES + 2 * Long.BYTES;

  private final double error;
  private final double[] percentages;
  private final int[] ascendingPercentages;
  private final double[] results;
  private final Pairs waiting = new Pairs();
  private final Samples stored = new Samples();
  private final Bytes bytes = new Bytes();
  private Samples samples = new Samples();
  private Samples spare = new Samples();
  private long rows;
  private boolean isCompressed;

  private QuantileAccumulator(ApproximatePercentile function) {
    error = 1.0 / ((Number) function.accuracyExpression().eval(InternalRow.empty())).longValue();
    double[] wanted = Percentages.of(function.percentageExpression());
    percentages = wanted;
    ascendingPercentages =
        IntStream.range(0, wanted.length)
            .boxed()
            .sorted(Comparator.comparingDouble(position -> wanted[position]))
            .mapToInt(Integer::intValue)
            .toArray();
    results = new double[wanted.length];
  }

  @Override
  public void clear() {
    waiting.keepFirst(0);
    samples.clear();
    rows = 0;
    isCompressed = true;
  }

  @Override
  public void addValues(CallbackVector[] fields, int first, int end) {
    CallbackVector values = fields[0];
    for (int at = first; at < end; at++) {
      if (!values.isNull(at)) {
        waiting.add(FloatKey.of(Vectors.toDouble(values.bits(at), values.type())), 0);
        isCompressed = false;
        if (waiting.size() == MAX_WAITING) {
          insertWaiting();
          if (samples.size() >= MAX_SAMPLES) {
            compress();
          }
        }
      }
    }
  }

  @Override
  public void addBuffer(long address, int length) {
    long storedRows = Bytes.longAt(address + ROWS_OFFSET);
    if (storedRows == 0) {
      return;
    }
    Samples target = rows == 0 ? samples : stored;
    target.clear();
    for (long at = address + HEADER_BYTES; at < address + length; at += SAMPLE_BYTES) {
      target.add(
          Double.longBitsToDouble(Bytes.longAt(at)),
          Bytes.longAt(at + Double.BYTES),
          Bytes.longAt(at + Double.BYTES + Long.BYTES));
    }
    if (rows > 0) {
      mergeStored(storedRows);
    }
    rows += storedRows;
  }

  @Override
  public void writeBuffer(CallbackVector result, int row) {
    compress();
    ByteBuffer buffer = bytes.room(HEADER_BYTES + (long) SAMPLE_BYTES * samples.size());
    buffer.putInt(MAX_SAMPLES).putDouble(error).putLong(rows).putInt(samples.size());
    for (int i = 0; i < samples.size(); i++) {
      buffer.putDouble(samples.value(i)).putLong(samples.gap(i)).putLong(samples.delta(i));
    }
    bytes.moveTo(result, row);
  }

  @Override
  public void writeResult(CallbackVector result, int row) {
    compress();
    if (rows == 0) {
      result.setNull(row);
    } else {
      findAll();
      Vectors.setNumbers(result, row, results);
    }
  }

  /** Each search goes on from where that for the next smaller percentage ended. */
  private void findAll() {
    int last = samples.size() - 1;
    long widest = 0;
    for (int i = 0; i <= last; i++) {
      widest = Math.max(widest, samples.gap(i) + samples.delta(i));
    }
    long slack = widest / 2;
    int sample = 0;
    long leastRank = samples.gap(0);
    for (int position : ascendingPercentages) {
      double percentage = percentages[position];
      if (percentage <= error || percentage >= 1 - error) {
        results[position] = samples.value(percentage <= error ? 0 : last);
        continue;
      }
      long rank = (long) Math.ceil(percentage * rows);
      while (sample < last
          && (leastRank + samples.delta(sample) - slack > rank || rank > leastRank + slack)) {
        leastRank += samples.gap(++sample);
      }
      results[position] = samples.value(sample);
    }
  }

  private void compress() {
    if (!isCompressed) {
      insertWaiting();
      samples.compress(2 * error * rows);
      isCompressed = true;
    }
  }

  private void insertWaiting() {
    waiting.sort();
    spare.clear();
    int next = 0;
    for (int i = 0; i < waiting.size(); i++) {
      double value = FloatKey.value(waiting.key(i));
      while (next < samples.size() && samples.value(next) <= value) {
        spare.add(samples, next++, 0);
      }
      rows++;
      boolean isExtreme = spare.size() == 0 || (next == samples.size() && i == waiting.size() - 1);
      spare.add(value, 1, isExtreme ? 0 : uncertainty(rows));
    }
    waiting.keepFirst(0);
    finishSpare(samples, next);
    swap();
  }

  /** A sample that falls among those of the other side gains that side's uncertainty. */
  private void mergeStored(long storedRows) {
    spare.clear();
    int own = 0;
    int other = 0;
    while (own < samples.size() && other < stored.size()) {
      if (samples.value(own) < stored.value(other)) {
        spare.add(samples, own++, other > 0 ? uncertainty(storedRows) : 0);
      } else {
        spare.add(stored, other++, own > 0 ? uncertainty(rows) : 0);
      }
    }
    finishSpare(samples, own);
    finishSpare(stored, other);
    swap();
    samples.compress(2 * error * (rows + storedRows));
  }

  private long uncertainty(long count) {
    return (long) (2 * error * count);
  }

  private void finishSpare(Samples source, int first) {
    for (int sample = first; sample < source.size(); sample++) {
      spare.add(source, sample, 0);
    }
  }

  private void swap() {
    Samples filled = spare;
    spare = samples;
    samples = filled;
  }
}
