package dev.bellows.engine;

import dev.bellows.engine.plan.ValueType;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.ReferenceManager;
import org.apache.arrow.memory.util.MemoryUtil;
import org.duckdb.RawScalarFunction;

/**
 * An argument or the result of a {@link Callback}, in the engine's own memory. Access is unchecked.
 */
public final class CallbackVector {
  /**
   * A string is its length, and then its bytes if they fit, or else its first four and a pointer.
   */
  private static final int STRING_BYTES = 16;

  private static final int MAX_INLINED = 12;

  /** A view in which an index is an address. Spark 3.5's Arrow has no other access by address. */
  private static final ArrowBuf MEMORY =
      new ArrowBuf(ReferenceManager.NO_OP, null, Long.MAX_VALUE, 0);

  private final RawScalarFunction.Vector vector;
  private final ValueType type;
  private final int rows;
  private final int width;
  private final long data;
  private long validity;
  private final List<CallbackVector> results = new ArrayList<>();
  private final ByteArrayOutputStream longStrings = new ByteArrayOutputStream();

  CallbackVector(RawScalarFunction.Vector vector, ValueType type, int rows) {
    this.vector = vector;
    this.type = type;
    this.rows = rows;
    width = width(type);
    data =
        rows == 0 || width == 0
            ? 0
            : MemoryUtil.getByteBufferAddress(vector.data((long) rows * width));
    ByteBuffer bits = rows == 0 ? null : vector.validity(rows);
    validity = bits == null ? 0 : MemoryUtil.getByteBufferAddress(bits);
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
    return validity != 0 && (MEMORY.getByte(validity + (row >>> 3)) >> (row & 7) & 1) == 0;
  }

  /** A value of fixed width in the low bytes; of a decimal of over 18 digits, the lower half. */
  public long bits(int row) {
    long at = slot(row);
    return switch (width) {
      case Byte.BYTES -> MEMORY.getByte(at);
      case Short.BYTES -> MEMORY.getShort(at);
      case Integer.BYTES -> MEMORY.getInt(at);
      default -> MEMORY.getLong(at);
    };
  }

  public long upperBits(int row) {
    return MEMORY.getLong(slot(row) + Long.BYTES);
  }

  /** Of text or binary. */
  public int length(int row) {
    return MEMORY.getInt(slot(row));
  }

  public long address(int row) {
    return length(row) <= MAX_INLINED ? slot(row) + Integer.BYTES : upperBits(row);
  }

  public void setNull(int row) {
    if (validity == 0) {
      validity = MemoryUtil.getByteBufferAddress(vector.writableValidity(rows));
    }
    long at = validity + (row >>> 3);
    MEMORY.setByte(at, (byte) (MEMORY.getByte(at) & ~(1 << (row & 7))));
    MEMORY.setZero(slot(row), width);
  }

  public void setBits(int row, long bits) {
    long at = slot(row);
    switch (width) {
      case Byte.BYTES -> MEMORY.setByte(at, (byte) bits);
      case Short.BYTES -> MEMORY.setShort(at, (short) bits);
      case Integer.BYTES -> MEMORY.setInt(at, (int) bits);
      default -> MEMORY.setLong(at, bits);
    }
  }

  public void setUpperBits(int row, long bits) {
    MEMORY.setLong(slot(row) + Long.BYTES, bits);
  }

  /** Text must be valid UTF-8. */
  public void setBytes(int row, byte[] bytes, int from, int length) {
    long at = slot(row);
    MEMORY.setLong(at, length);
    boolean inlined = length <= MAX_INLINED;
    setUpperBits(row, inlined ? 0 : longStrings.size());
    MEMORY.setBytes(at + Integer.BYTES, bytes, from, inlined ? length : Integer.BYTES);
    if (!inlined) {
      longStrings.write(bytes, from, length);
    }
  }

  /** A result may arrive with the nulls of an earlier use. */
  void clearNulls() {
    if (validity != 0) {
      MEMORY.setOne(validity, (rows + 7L) / Byte.SIZE);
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

  private long slot(int row) {
    return data + (long) row * width;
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
