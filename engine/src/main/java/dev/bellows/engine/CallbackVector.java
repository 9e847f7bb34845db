package dev.bellows.engine;

import dev.bellows.engine.plan.ValueType;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.util.MemoryUtil;
import org.duckdb.RawScalarFunction;
import org.jspecify.annotations.Nullable;

/** An argument or the result of a {@link Callback}, in the engine's own memory. */
public final class CallbackVector {
  /**
   * A string is its length, and then its bytes if they fit, or else its first four and a pointer.
   */
  private static final int STRING_BYTES = 16;

  private static final int MAX_INLINED = 12;

  private static final ByteBuffer NO_VALUES = ByteBuffer.allocate(0);

  private final RawScalarFunction.Vector vector;
  private final ValueType type;
  private final int rows;
  private final int width;
  private final ByteBuffer data;
  private @Nullable ByteBuffer validity;
  private final List<CallbackVector> results = new ArrayList<>();
  private final ByteArrayOutputStream longStrings = new ByteArrayOutputStream();

  CallbackVector(RawScalarFunction.Vector vector, ValueType type, int rows) {
    this.vector = vector;
    this.type = type;
    this.rows = rows;
    width = width(type);
    data =
        rows == 0 || width == 0
            ? NO_VALUES
            : vector.data((long) rows * width).order(ByteOrder.nativeOrder());
    validity = rows == 0 ? null : vector.validity(rows);
  }

  public ValueType type() {
    return type;
  }

  /** A field of a struct argument. */
  public CallbackVector field(int position) {
    return new CallbackVector(
        vector.field(position), ((ValueType.Struct) type).parts().get(position), rows);
  }

  /**
   * The elements of all rows of a list argument. A row's {@link #bits} are where its own start, and
   * its {@link #upperBits} their number.
   */
  public CallbackVector elements() {
    return new CallbackVector(
        vector.elements(), ((ValueType.Sequence) type).element(), vector.elementCount());
  }

  /** A field of a struct result. Where the struct is null, the field must be set to null too. */
  public CallbackVector resultField(int position) {
    return asResult(field(position));
  }

  /** Makes room for the elements of all rows of a list result. */
  public CallbackVector resultElements(int count) {
    vector.setElementCount(count);
    return asResult(elements());
  }

  private CallbackVector asResult(CallbackVector part) {
    part.clearNulls();
    results.add(part);
    return part;
  }

  public boolean isNull(int row) {
    return validity != null && (validity.get(row >>> 3) >> (row & 7) & 1) == 0;
  }

  /** A value of fixed width in the low bytes; of a decimal of over 18 digits, the lower half. */
  public long bits(int row) {
    int at = slot(row);
    return switch (width) {
      case Byte.BYTES -> data.get(at);
      case Short.BYTES -> data.getShort(at);
      case Integer.BYTES -> data.getInt(at);
      default -> data.getLong(at);
    };
  }

  public long upperBits(int row) {
    return data.getLong(slot(row) + Long.BYTES);
  }

  /** Of text or binary. */
  public int length(int row) {
    return data.getInt(slot(row));
  }

  public long address(int row) {
    return length(row) <= MAX_INLINED
        ? MemoryUtil.getByteBufferAddress(data) + slot(row) + Integer.BYTES
        : upperBits(row);
  }

  public void setNull(int row) {
    if (validity == null) {
      validity = vector.writableValidity(rows);
    }
    validity.put(row >>> 3, (byte) (validity.get(row >>> 3) & ~(1 << (row & 7))));
    if (width > 0) {
      setBits(row, 0);
    }
    if (width > Long.BYTES) {
      setUpperBits(row, 0);
    }
  }

  public void setBits(int row, long bits) {
    int at = slot(row);
    switch (width) {
      case Byte.BYTES -> data.put(at, (byte) bits);
      case Short.BYTES -> data.putShort(at, (short) bits);
      case Integer.BYTES -> data.putInt(at, (int) bits);
      default -> data.putLong(at, bits);
    }
  }

  public void setUpperBits(int row, long bits) {
    data.putLong(slot(row) + Long.BYTES, bits);
  }

  /** Text must be valid UTF-8. */
  public void setBytes(int row, byte[] bytes, int from, int length) {
    int at = slot(row);
    data.putLong(at, length);
    boolean inlined = length <= MAX_INLINED;
    setUpperBits(row, inlined ? 0 : longStrings.size());
    data.put(at + Integer.BYTES, bytes, from, inlined ? length : Integer.BYTES);
    if (!inlined) {
      longStrings.write(bytes, from, length);
    }
  }

  /** A result may arrive with the nulls of an earlier use. */
  void clearNulls() {
    if (validity != null) {
      for (int i = 0; i < (rows + 7) / Byte.SIZE; i++) {
        validity.put(i, (byte) -1);
      }
    }
  }

  /**
   * Hands all long strings to DuckDB as one, which saves a native call for each, and points the
   * rows into it.
   */
  void finish() {
    results.forEach(CallbackVector::finish);
    if (longStrings.size() == 0) {
      return;
    }
    long firstLower = bits(0);
    long firstUpper = upperBits(0);
    vector.setString(0, longStrings.toByteArray());
    long start = upperBits(0);
    setBits(0, firstLower);
    setUpperBits(0, firstUpper);
    for (int row = 0; row < rows; row++) {
      if (length(row) > MAX_INLINED) {
        setUpperBits(row, start + upperBits(row));
      }
    }
  }

  private int slot(int row) {
    return row * width;
  }

  private static int width(ValueType type) {
    if (type instanceof ValueType.Nested) {
      return type instanceof ValueType.Struct ? 0 : 2 * Long.BYTES;
    }
    if (type instanceof ValueType.Decimal decimal) {
      return decimal.precision() <= ValueType.Decimal.MAX_LONG_PRECISION
          ? Long.BYTES
          : 2 * Long.BYTES;
    }
    return switch ((ValueType.Simple) type) {
      case BOOLEAN, INT8 -> Byte.BYTES;
      case INT16 -> Short.BYTES;
      case INT32, FLOAT, DATE -> Integer.BYTES;
      case INT64, DOUBLE, TIMESTAMP -> Long.BYTES;
      case STRING, BINARY -> STRING_BYTES;
    };
  }
}
