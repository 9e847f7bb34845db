package dev.bellows.columnar;

import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** Packs chosen rows of a batch into a block. Not safe for several threads. */
public final class BlockEncoder {
  private final BlockOutput output = new BlockOutput();
  private long[] values = new long[0];

  /** Packs {@code count} rows, at least one, whose numbers start at {@code rows[from]}. */
  public byte[] encode(Batch batch, int[] rows, int from, int count) {
    if (values.length < count) {
      values = new long[count + count / 4];
    }
    int fields = batch.columns().size();
    long rowFormatBytes =
        (long) count * (UnsafeRow.calculateBitSetWidthInBytes(fields) + Long.BYTES * fields);
    for (Column column : batch.columns()) {
      putValidity(column, rows, from, count);
      if (column.layout() == Layout.VARIABLE) {
        rowFormatBytes += putVariable(column, rows, from, count);
        continue;
      }
      gather(column, rows, from, count);
      putGathered(column, rows, from, count);
      if (column.layout() == Layout.LARGE_DECIMAL) {
        for (int i = 0; i < count; i++) {
          values[i] = column.upperBits(rows[from + i]);
        }
        putGathered(column, rows, from, count);
        rowFormatBytes += (long) count * Layout.LARGE_DECIMAL.width();
      }
    }
    return output.finish(count, rowFormatBytes);
  }

  private void putValidity(Column column, int[] rows, int from, int count) {
    if (!column.hasNulls()) {
      output.putRepeated(1);
      return;
    }
    for (int i = 0; i < count; i++) {
      values[i] = column.isNull(rows[from + i]) ? 0 : 1;
    }
    output.putIntegers(values, count);
  }

  private long putVariable(Column column, int[] rows, int from, int count) {
    long total = 0;
    for (int i = 0; i < count; i++) {
      values[i] = column.length(rows[from + i]);
      total += values[i];
    }
    output.putIntegers(values, count);
    output.putValues(column, rows, from, count, total);
    return total;
  }

  // The common layouts get loops of their own, with no branch inside.
  private void gather(Column column, int[] rows, int from, int count) {
    long[] target = values;
    Region data = column.data();
    if (column.layout() == Layout.INT) {
      for (int i = 0; i < count; i++) {
        target[i] = data.intAt(rows[from + i]);
      }
    } else if (column.layout().width() >= Long.BYTES) {
      long stride = column.layout().width() / Long.BYTES;
      for (int i = 0; i < count; i++) {
        target[i] = data.longAt(stride * rows[from + i]);
      }
    } else {
      for (int i = 0; i < count; i++) {
        target[i] = column.bits(rows[from + i]);
      }
    }
  }

  private void putGathered(Column column, int[] rows, int from, int count) {
    if (column.hasNulls()) {
      // What lies under a null is arbitrary, and would widen the run.
      for (int i = 0; i < count; i++) {
        values[i] = column.isNull(rows[from + i]) ? 0 : values[i];
      }
    }
    output.putIntegers(values, count);
  }
}
