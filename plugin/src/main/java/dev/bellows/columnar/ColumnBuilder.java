package dev.bellows.columnar;

import dev.bellows.engine.plan.ValueType;
import java.math.BigInteger;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/** Copies one field of Spark's rows into a column on the heap. */
final class ColumnBuilder {
  private final ValueType type;
  private final Layout layout;
  private final int field;
  private byte[] validity = new byte[0];
  private byte[] offsets = new byte[0];
  private byte[] data = new byte[0];
  private boolean hasNulls;
  private int variableBytes;

  ColumnBuilder(ValueType type, int field) {
    this.type = type;
    this.layout = Layout.of(type);
    this.field = field;
  }

  /** Makes room for this many rows, which {@link #set} does not check. */
  void grow(int rows) {
    validity = Arrays.copyOf(validity, (int) Layout.BIT.dataBytes(rows));
    if (layout == Layout.VARIABLE) {
      offsets = Arrays.copyOf(offsets, (int) Layout.INT.dataBytes(rows + 1));
    } else {
      data = Arrays.copyOf(data, (int) layout.dataBytes(rows));
    }
  }

  /** Rows must be set in order. Gives the bytes of a variable value, and otherwise 0. */
  int set(int position, InternalRow row) {
    boolean isNull = row.isNullAt(field);
    hasNulls |= isNull;
    Region.of(validity).setBit(position, !isNull);
    if (layout == Layout.VARIABLE) {
      return append(position, isNull ? UTF8String.EMPTY_UTF8 : variableValue(row));
    }
    if (isNull) {
      return 0;
    }
    Region values = Region.of(data);
    if (type instanceof ValueType.Decimal decimal) {
      setDecimal(values, position, row, decimal);
      return 0;
    }
    switch ((ValueType.Simple) type) {
      case BOOLEAN -> values.setBit(position, row.getBoolean(field));
      case INT8 -> values.setByte(position, row.getByte(field));
      case INT16 -> values.setShort(position, row.getShort(field));
      case INT32, DATE -> values.setInt(position, row.getInt(field));
      case INT64, TIMESTAMP -> values.setLong(position, row.getLong(field));
      case FLOAT -> values.setInt(position, Float.floatToRawIntBits(row.getFloat(field)));
      case DOUBLE -> values.setLong(position, Double.doubleToRawLongBits(row.getDouble(field)));
      case STRING, BINARY -> throw new IllegalStateException(type + " has a variable layout");
    }
    return 0;
  }

  /** The column so far, valid until the next row is set. That row starts a new column. */
  Column finish() {
    Column column =
        new Column(layout, hasNulls, Region.of(validity), Region.of(offsets), Region.of(data));
    hasNulls = false;
    variableBytes = 0;
    return column;
  }

  private UTF8String variableValue(InternalRow row) {
    return type == ValueType.Simple.STRING || row instanceof UnsafeRow
        ? row.getUTF8String(field)
        : UTF8String.fromBytes(row.getBinary(field));
  }

  private int append(int position, UTF8String value) {
    int end = Math.addExact(variableBytes, value.numBytes());
    if (end > data.length) {
      data = Arrays.copyOf(data, Math.max(end, data.length + data.length / 2));
    }
    value.writeToMemory(data, Platform.BYTE_ARRAY_OFFSET + (long) variableBytes);
    variableBytes = end;
    Region.of(offsets).setInt(position + 1, end);
    return value.numBytes();
  }

  private void setDecimal(Region values, int position, InternalRow row, ValueType.Decimal type) {
    var value = row.getDecimal(field, type.precision(), type.scale());
    long lower;
    long upper;
    if (layout == Layout.SMALL_DECIMAL && value.scale() == type.scale()) {
      lower = value.toUnscaledLong();
      upper = lower >> 63;
    } else {
      BigInteger unscaled = value.toJavaBigDecimal().setScale(type.scale()).unscaledValue();
      lower = unscaled.longValue();
      upper = unscaled.shiftRight(Long.SIZE).longValue();
    }
    values.setLong(2L * position, lower);
    values.setLong(2L * position + 1, upper);
  }
}
