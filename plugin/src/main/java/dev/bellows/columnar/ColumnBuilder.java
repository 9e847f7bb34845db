package dev.bellows.columnar;

import dev.bellows.engine.plan.ValueType;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Copies Spark's values, or a parser's, to the end of a column on the heap. Those that are {@link
 * Types#holdsOpaque opaque} must come from an {@code UnsafeRow}.
 */
public final class ColumnBuilder implements ValueSink {
  private static final int FIRST_CAPACITY = 64;

  private final ValueType type;
  private final Layout layout;
  private final ColumnBuilder[] children;
  private byte[] validity = new byte[0];
  private byte[] offsets = new byte[Integer.BYTES];
  private byte[] data = new byte[0];
  private boolean hasNulls;
  private int rows;
  private int capacity;

  /** The last offset. */
  private int end;

  public ColumnBuilder(ValueType type) {
    this.type = type;
    layout = Layout.of(type);
    children = type.parts().stream().map(ColumnBuilder::new).toArray(ColumnBuilder[]::new);
  }

  /** Adds a field of a row or an element of an array. Gives its size beyond any fixed width. */
  public long add(SpecializedGetters source, int position) {
    reserve(1);
    if (source.isNullAt(position)) {
      addNull();
      return 0;
    }
    long bytes = 0;
    switch (layout) {
      case VARIABLE -> bytes = appendBytes(variableValue(source, position));
      case LIST -> bytes = appendElements(source, position);
      case STRUCT -> {
        InternalRow struct = source.getStruct(position, children.length);
        for (int field = 0; field < children.length; field++) {
          bytes += children[field].add(struct, field);
        }
      }
      case SMALL_DECIMAL, LARGE_DECIMAL -> setDecimal(source, position);
      default -> setFixed(source, position);
    }
    rows++;
    return bytes;
  }

  /** The same as {@link #add} for each element. */
  long addAll(ArrayData values) {
    int count = values.numElements();
    reserve(count);
    if (layout == Layout.INT || layout == Layout.LONG) {
      addWords(values, count);
      return 0;
    }
    long bytes = 0;
    for (int i = 0; i < count; i++) {
      bytes += add(values, i);
    }
    return bytes;
  }

  @Override
  public void setNull(int row) {
    reserve(1);
    addNull();
  }

  @Override
  public void setBits(int row, long bits) {
    reserve(1);
    Region values = Region.of(data);
    switch (layout) {
      case LONG -> values.setLong(rows, bits);
      case INT -> values.setInt(rows, (int) bits);
      case SHORT -> values.setShort(rows, (short) bits);
      case BYTE -> values.setByte(rows, (byte) bits);
      case BIT -> values.setBit(rows, bits != 0);
      case SMALL_DECIMAL, LARGE_DECIMAL -> setHalves(bits, bits >> 63);
      case VARIABLE, LIST, STRUCT -> throw new IllegalStateException(layout + " has no fixed bits");
    }
    rows++;
  }

  @Override
  public void setWide(int row, long lower, long upper) {
    reserve(1);
    setHalves(lower, upper);
    rows++;
  }

  @Override
  public void setBytes(int row, byte[] bytes, int from, int length) {
    reserve(1);
    reserveBytes(length);
    System.arraycopy(bytes, from, data, end, length);
    endRow(length);
    rows++;
  }

  @Override
  public void setStruct(int row) {
    reserve(1);
    rows++;
  }

  @Override
  public int addElements(int row, int count) {
    reserve(1);
    endRow(count);
    rows++;
    return end - count;
  }

  @Override
  public ValueSink part(int position) {
    return children[position];
  }

  /** Takes back all but the first rows. */
  public void truncate(int kept) {
    for (; rows > kept; rows--) {
      Region.of(validity).setBit(rows - 1, true);
    }
    end = layout.hasOffsets() ? Region.of(offsets).intAt(rows) : 0;
    for (ColumnBuilder child : children) {
      child.truncate(layout == Layout.LIST ? end : rows);
    }
  }

  /** The last row as Spark's value, valid until the builder is next changed. */
  public @Nullable Object last(DataType sparkType) {
    Column column = column();
    return column.isNull(rows - 1)
        ? null
        : new ColumnarArray(new SparkColumn(sparkType, column, rows), rows - 1, 1)
            .get(0, Types.stored(sparkType));
  }

  /** The rows so far, valid until the builder is next changed. */
  public Column column() {
    return new Column(
        layout,
        hasNulls,
        Region.of(validity),
        Region.of(offsets),
        Region.of(data),
        children.length == 0 ? List.of() : Stream.of(children).map(ColumnBuilder::column).toList());
  }

  /** Keeps the memory. */
  public void clear() {
    if (hasNulls) {
      Arrays.fill(validity, (byte) -1);
    }
    hasNulls = false;
    rows = 0;
    end = 0;
    Stream.of(children).forEach(ColumnBuilder::clear);
  }

  private void reserve(int more) {
    if (more > capacity - rows) {
      grow(Math.max(Math.addExact(rows, more), Math.max(FIRST_CAPACITY, 2 * capacity)));
    }
  }

  private void grow(int newCapacity) {
    capacity = newCapacity;
    int known = validity.length;
    validity = Arrays.copyOf(validity, (int) Layout.BIT.dataBytes(capacity));
    Arrays.fill(validity, known, validity.length, (byte) -1);
    if (layout.hasOffsets()) {
      offsets = Arrays.copyOf(offsets, Math.toIntExact(Layout.INT.dataBytes(capacity + 1)));
    } else {
      data = Arrays.copyOf(data, Math.toIntExact(layout.dataBytes(capacity)));
    }
  }

  private void addNull() {
    hasNulls = true;
    Region.of(validity).setBit(rows, false);
    if (layout.hasOffsets()) {
      endRow(0);
    } else {
      for (ColumnBuilder field : children) {
        field.reserve(1);
        field.addNull();
      }
    }
    rows++;
  }

  // The most common layouts get a loop of their own.
  private void addWords(ArrayData source, int count) {
    Region values = Region.of(data);
    boolean isFloat = type.isFloatingPoint();
    for (int i = 0; i < count; i++) {
      if (source.isNullAt(i)) {
        addNull();
      } else if (layout == Layout.INT) {
        values.setInt(
            rows++, isFloat ? Float.floatToRawIntBits(source.getFloat(i)) : source.getInt(i));
      } else {
        values.setLong(
            rows++, isFloat ? Double.doubleToRawLongBits(source.getDouble(i)) : source.getLong(i));
      }
    }
  }

  private void setFixed(SpecializedGetters source, int position) {
    Region values = Region.of(data);
    switch ((ValueType.Simple) type) {
      case BOOLEAN -> values.setBit(rows, source.getBoolean(position));
      case INT8 -> values.setByte(rows, source.getByte(position));
      case INT16 -> values.setShort(rows, source.getShort(position));
      case INT32, DATE -> values.setInt(rows, source.getInt(position));
      case INT64, TIMESTAMP -> values.setLong(rows, source.getLong(position));
      case FLOAT -> values.setInt(rows, Float.floatToRawIntBits(source.getFloat(position)));
      case DOUBLE -> values.setLong(rows, Double.doubleToRawLongBits(source.getDouble(position)));
      case STRING, BINARY -> throw new IllegalStateException(type + " has a variable layout");
    }
  }

  // Bytes that are read as text are not copied on the way.
  private UTF8String variableValue(SpecializedGetters source, int position) {
    return type == ValueType.Simple.STRING
            || source instanceof UnsafeRow
            || source instanceof UnsafeArrayData
        ? source.getUTF8String(position)
        : UTF8String.fromBytes(source.getBinary(position));
  }

  private void reserveBytes(int more) {
    int needed = Math.addExact(end, more);
    if (needed > data.length) {
      data = Arrays.copyOf(data, Math.max(needed, data.length + data.length / 2));
    }
  }

  private int appendBytes(UTF8String value) {
    reserveBytes(value.numBytes());
    value.writeToMemory(data, Platform.BYTE_ARRAY_OFFSET + (long) end);
    endRow(value.numBytes());
    return value.numBytes();
  }

  private long appendElements(SpecializedGetters source, int position) {
    ColumnBuilder elements = children[0];
    long bytes;
    if (type instanceof ValueType.MapOf) {
      MapData map = source.getMap(position);
      elements.reserve(map.numElements());
      elements.rows += map.numElements();
      bytes =
          elements.children[0].addAll(map.keyArray())
              + elements.children[1].addAll(map.valueArray());
    } else {
      bytes = elements.addAll(source.getArray(position));
    }
    int count = elements.rows - end;
    endRow(count);
    return bytes + count * elements.fixedBytes();
  }

  /** What each row takes at least, and no less than {@link Column#bytes} counts. */
  private long fixedBytes() {
    long bytes = Math.max(Long.BYTES, layout.width());
    for (int field = 0; layout == Layout.STRUCT && field < children.length; field++) {
      bytes += children[field].fixedBytes();
    }
    return bytes;
  }

  private void endRow(int length) {
    end += length;
    Region.of(offsets).setInt(rows + 1, end);
  }

  private void setDecimal(SpecializedGetters source, int position) {
    ValueType.Decimal decimal = (ValueType.Decimal) type;
    var value = source.getDecimal(position, decimal.precision(), decimal.scale());
    long lower;
    long upper;
    if (layout == Layout.SMALL_DECIMAL && value.scale() == decimal.scale()) {
      lower = value.toUnscaledLong();
      upper = lower >> 63;
    } else {
      BigInteger unscaled = value.toJavaBigDecimal().setScale(decimal.scale()).unscaledValue();
      lower = unscaled.longValue();
      upper = unscaled.shiftRight(Long.SIZE).longValue();
    }
    setHalves(lower, upper);
  }

  private void setHalves(long lower, long upper) {
    Region values = Region.of(data);
    values.setLong(2L * rows, lower);
    values.setLong(2L * rows + 1, upper);
  }
}
