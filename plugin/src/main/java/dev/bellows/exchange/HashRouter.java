package dev.bellows.exchange;

import dev.bellows.columnar.Batch;
import dev.bellows.columnar.Column;
import dev.bellows.columnar.Layout;
import dev.bellows.engine.plan.ValueType;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;

/**
 * Spark's hash partitioning, a column at a time.
 *
 * @param keys positions of columns whose types it {@link #supports}
 */
record HashRouter(List<Integer> keys, int partitions) implements Router {
  private static final int SPARK_SEED = 42;

  /** Spark hashes the others by something else than their bits. */
  static boolean supports(ValueType type) {
    return !type.isFloatingPoint() && Layout.of(type) != Layout.LARGE_DECIMAL;
  }

  @Override
  public Assigner open(int mapPartition) {
    return this::assign;
  }

  private void assign(Batch batch, int[] hashes) {
    int rows = batch.rows();
    Arrays.fill(hashes, 0, rows, SPARK_SEED);
    for (int key : keys) {
      Column column = batch.columns().get(key);
      if (column.layout() == Layout.VARIABLE) {
        mixBytes(column, hashes, rows);
      } else if (column.layout().width() >= Long.BYTES) {
        mixLongs(column, hashes, rows);
      } else {
        mixInts(column, hashes, rows);
      }
    }
    boolean powerOfTwo = Integer.bitCount(partitions) == 1;
    for (int row = 0; row < rows; row++) {
      hashes[row] =
          powerOfTwo ? hashes[row] & (partitions - 1) : Math.floorMod(hashes[row], partitions);
    }
  }

  private static void mixBytes(Column column, int[] hashes, int rows) {
    Object base = column.data().base();
    for (int row = 0; row < rows; row++) {
      if (!column.isNull(row)) {
        hashes[row] =
            Murmur3_x86_32.hashUnsafeBytes(
                base, column.address(row), column.length(row), hashes[row]);
      }
    }
  }

  private static void mixLongs(Column column, int[] hashes, int rows) {
    for (int row = 0; row < rows; row++) {
      if (!column.isNull(row)) {
        hashes[row] = Murmur3_x86_32.hashLong(column.bits(row), hashes[row]);
      }
    }
  }

  private static void mixInts(Column column, int[] hashes, int rows) {
    for (int row = 0; row < rows; row++) {
      if (!column.isNull(row)) {
        hashes[row] = Murmur3_x86_32.hashInt((int) column.bits(row), hashes[row]);
      }
    }
  }
}
