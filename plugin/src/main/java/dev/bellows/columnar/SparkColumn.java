package dev.bellows.columnar;

import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Lets Spark's generated code read a column in place. */
final class SparkColumn extends ColumnVector {
  private final Column column;
  private final Region data;
  private final int rows;

  SparkColumn(DataType type, Column column, int rows) {
    super(type);
    this.column = column;
    this.data = column.data();
    this.rows = rows;
  }

  @Override
  public boolean hasNull() {
    return column.hasNulls();
  }

  @Override
  public int numNulls() {
    return (int) IntStream.range(0, rows).filter(column::isNull).count();
  }

  @Override
  public boolean isNullAt(int row) {
    return column.isNull(row);
  }

  @Override
  public boolean getBoolean(int row) {
    return data.bit(row);
  }

  @Override
  public byte getByte(int row) {
    return data.byteAt(row);
  }

  @Override
  public short getShort(int row) {
    return data.shortAt(row);
  }

  @Override
  public int getInt(int row) {
    return data.intAt(row);
  }

  @Override
  public long getLong(int row) {
    return data.longAt(row);
  }

  @Override
  public float getFloat(int row) {
    return Float.intBitsToFloat(data.intAt(row));
  }

  @Override
  public double getDouble(int row) {
    return Double.longBitsToDouble(data.longAt(row));
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    if (column.isNull(row)) {
      return null;
    }
    long lower = column.bits(row);
    if (column.layout() == Layout.SMALL_DECIMAL) {
      return Decimal.createUnsafe(lower, precision, scale);
    }
    return Types.wideDecimal(column.upperBits(row), lower, precision, scale);
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    return column.isNull(row)
        ? null
        : UTF8String.fromAddress(data.base(), column.address(row), column.length(row));
  }

  @Override
  @SuppressWarnings("NullAway") // scalac reads this file, and cannot parse an annotated array.
  public byte[] getBinary(int row) {
    UTF8String bytes = getUTF8String(row);
    return bytes == null ? null : bytes.getBytes();
  }

  @Override
  public ColumnarArray getArray(int row) {
    throw notNested();
  }

  @Override
  public ColumnarMap getMap(int row) {
    throw notNested();
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    throw notNested();
  }

  @Override
  public void close() {}

  private IllegalStateException notNested() {
    return new IllegalStateException("a column of " + type.simpleString() + " is not nested");
  }
}
