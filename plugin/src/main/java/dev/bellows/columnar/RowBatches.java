package dev.bellows.columnar;

import dev.bellows.engine.plan.ValueType;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.sql.catalyst.InternalRow;

/** Spark's rows as batches. Each batch is valid until the next is taken. */
public final class RowBatches implements Iterator<Batch> {
  private static final int FIRST_CAPACITY = 64;
  private static final long MAX_VARIABLE_BYTES = 16L << 20;

  private final Iterator<InternalRow> rows;
  private final ColumnBuilder[] builders;
  private final int batchRows;
  private int capacity;

  public RowBatches(Iterator<InternalRow> rows, List<ValueType> types, int batchRows) {
    this.rows = rows;
    this.batchRows = batchRows;
    builders = new ColumnBuilder[types.size()];
    Arrays.setAll(builders, field -> new ColumnBuilder(types.get(field), field));
  }

  @Override
  public boolean hasNext() {
    return rows.hasNext();
  }

  @Override
  public Batch next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    int count = 0;
    long variableBytes = 0;
    while (count < batchRows && variableBytes < MAX_VARIABLE_BYTES && rows.hasNext()) {
      if (count == capacity) {
        grow();
      }
      InternalRow row = rows.next();
      for (ColumnBuilder builder : builders) {
        variableBytes += builder.set(count, row);
      }
      count++;
    }
    return new Batch(count, Arrays.stream(builders).map(ColumnBuilder::finish).toList());
  }

  private void grow() {
    capacity = Math.min(batchRows, Math.max(FIRST_CAPACITY, capacity * 4));
    for (ColumnBuilder builder : builders) {
      builder.grow(capacity);
    }
  }
}
