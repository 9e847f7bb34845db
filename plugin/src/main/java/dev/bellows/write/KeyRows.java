package dev.bellows.write;

import dev.bellows.columnar.Batch;
import dev.bellows.columnar.Column;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.array.ByteArrayMethods;
import org.jspecify.annotations.Nullable;

/**
 * The few columns that decide a row's file, as one of Spark's rows. It is made once for each run of
 * rows with equal keys.
 */
final class KeyRows {
  private final List<Integer> places;
  private final List<DataType> types;
  private final UnsafeProjection copy;
  private @Nullable Batch lastBatch;
  private int lastPosition;
  private Column[] columns = {};
  private ColumnarBatch view = new ColumnarBatch(new ColumnVector[0]);
  private InternalRow row = InternalRow.empty();

  /**
   * @param places of the key columns in a batch
   * @param typeAt the type of the column at a place
   */
  KeyRows(List<Integer> places, Function<Integer, DataType> typeAt) {
    this.places = places;
    types = places.stream().map(typeAt).toList();
    copy = UnsafeProjection.create(types.toArray(DataType[]::new));
  }

  /**
   * Call it for rows in their order.
   *
   * @return false only if the keys are those of the last call
   */
  @SuppressWarnings("ReferenceEquality") // Equal batches may share memory that was filled again.
  boolean moveTo(Batch batch, int position) {
    int before = lastPosition;
    lastPosition = position;
    if (batch != lastBatch || position <= before) {
      lastBatch = batch;
      columns = places.stream().map(batch.columns()::get).toArray(Column[]::new);
      view = new Batch(batch.rows(), List.of(columns)).forSpark(types);
    } else if (repeats(before, position)) {
      return false;
    }
    row = copy.apply(view.getRow(position));
    return true;
  }

  /** Valid until the keys next change. */
  InternalRow row() {
    return row;
  }

  private boolean repeats(int before, int position) {
    for (Column column : columns) {
      if (!areEqual(column, before, position)) {
        return false;
      }
    }
    return true;
  }

  /** Nested values are taken to differ. */
  private static boolean areEqual(Column column, int one, int other) {
    if (column.isNull(one) || column.isNull(other)) {
      return column.isNull(one) && column.isNull(other);
    }
    Object base = column.data().base();
    return switch (column.layout()) {
      case LIST, STRUCT -> false;
      case VARIABLE ->
          column.length(one) == column.length(other)
              && ByteArrayMethods.arrayEquals(
                  base, column.address(one), base, column.address(other), column.length(one));
      case LARGE_DECIMAL ->
          column.bits(one) == column.bits(other)
              && column.upperBits(one) == column.upperBits(other);
      default -> column.bits(one) == column.bits(other);
    };
  }
}
