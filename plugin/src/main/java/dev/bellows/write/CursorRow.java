package dev.bellows.write;

import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * Carries a cursor through Spark's loop over rows. That only counts them, or reads the operation of
 * a change and projects them.
 */
@SuppressWarnings("serial") // It never leaves its task.
final class CursorRow extends GenericInternalRow {
  private final BatchCursor cursor;

  private CursorRow(BatchCursor cursor) {
    super(0);
    this.cursor = cursor;
  }

  static Iterator<InternalRow> over(BatchCursor cursor) {
    CursorRow row = new CursorRow(cursor);
    return cursor.rows(() -> row);
  }

  static CursorRow behind(InternalRow projection) {
    return (CursorRow) projection.get(0, DataTypes.NullType);
  }

  @Override
  public int getInt(int place) {
    return (int) cursor.batch().columns().get(place).bits(cursor.position());
  }

  /** Each field is the row itself, so that it is found behind any projection. */
  @Override
  public Object get(int place, DataType type) {
    return this;
  }

  BatchCursor cursor() {
    return cursor;
  }
}
