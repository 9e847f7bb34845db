package dev.bellows.engine;

import dev.bellows.engine.plan.ValueType;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Consumer;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.ReferenceManager;
import org.apache.arrow.memory.util.MemoryUtil;
import org.jspecify.annotations.Nullable;

/**
 * An argument or the result of a {@link Callback}, in the engine's own memory, which the engine
 * frees. It is valid only during the call, on the calling thread. An argument is only read. Each
 * row of a result must be set once, and lists in the order of their rows.
 */
public final class CallbackVector {
  /**
   * A string is its length, and then its bytes if they fit, or else its first four and a pointer.
   */
  private static final int STRING_BYTES = 16;

  private static final int MAX_INLINED = 12;
  private static final int MIN_ELEMENTS = 2048;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final ByteBuffer NO_VALUES = ByteBuffer.allocate(0);

  /** An index into it is an address. */
  private static final ArrowBuf ALL_MEMORY =
      new ArrowBuf(ReferenceManager.NO_OP, null, Long.MAX_VALUE, 0);

  private final VectorMemory memory;
  private final ValueType type;
  private final int width;
  private final boolean isList;
  private final CallbackVector[] parts;
  private final ResultSize size;
  private final StringHeap strings;
  private int rows;

  /** Zero in a constant, whose first row stands for all. */
  private int rowMask = -1;

  private ByteBuffer data = NO_VALUES;
  private long dataAddress;
  private @Nullable ByteBuffer validity;
  private int elementCount;
  private int markedElementCount;

  private CallbackVector(VectorMemory memory, ValueType type, ResultSize size) {
    this.memory = memory;
    this.type = type;
    this.size = size;
    width = width(type);
    isList = type instanceof ValueType.Sequence;
    strings = new StringHeap(memory, size);
    parts = new CallbackVector[type.parts().size()];
    for (int i = 0; i < parts.length; i++) {
      parts[i] =
          new CallbackVector(
              isList ? memory.elements() : memory.field(i), type.parts().get(i), size);
    }
  }

  static CallbackVector argument(VectorMemory memory, ValueType type, int rows) {
    CallbackVector argument = new CallbackVector(memory, type, new ResultSize());
    argument.locateAll(rows);
    return argument;
  }

  static CallbackVector result(VectorMemory memory, ValueType type, int rows) {
    CallbackVector result = new CallbackVector(memory, type, new ResultSize());
    result.growTo(rows);
    return result;
  }

  /** A vector to be set and then read, in memory that lives as long as the vector is reachable. */
  public static CallbackVector allocate(ValueType type, int rows) {
    return result(new JvmVectorMemory(), type, rows);
  }

  /** An argument that has in every row what the action sets in row 0. */
  public static CallbackVector constant(ValueType type, Consumer<CallbackVector> setFirstRow) {
    CallbackVector constant = allocate(type, 1);
    setFirstRow.accept(constant);
    constant.repeatFirstRow();
    return constant;
  }

  public ValueType type() {
    return type;
  }

  /** Of a struct. */
  public CallbackVector field(int position) {
    return parts[position];
  }

  /**
   * The elements of all rows of a list or map. A row's {@link #bits} are where its own start, and
   * its {@link #upperBits} their number.
   */
  public CallbackVector elements() {
    return parts[0];
  }

  /** If not, no row is null. */
  public boolean mayHaveNulls() {
    return validity != null;
  }

  public boolean isNull(int row) {
    int at = row & rowMask;
    return validity != null && (validity.get(at >>> 3) >> (at & 7) & 1) == 0;
  }

  /** A value of fixed width, with its sign; of a decimal of over 18 digits, the lower half. */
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
    return length(row) <= MAX_INLINED ? dataAddress + slot(row) + Integer.BYTES : upperBits(row);
  }

  /**
   * Copies the words of so many rows from a vector of the same type that is no constant. Nulls, and
   * text that is not within its words, must then be set again.
   */
  public void copyWords(int row, CallbackVector source, int from, int count) {
    data.put(slot(row), source.data, source.slot(from), count * width);
  }

  public void setNull(int row) {
    if (validity == null) {
      validity = memory.writableValidity(rows);
    }
    validity.put(row >>> 3, (byte) (validity.get(row >>> 3) & ~(1 << (row & 7))));
    if (width > 0) {
      setBits(row, 0);
    }
    if (width > Long.BYTES) {
      setUpperBits(row, 0);
    }
    // The engine takes the fields of a null struct to be null.
    for (int i = 0; !isList && i < parts.length; i++) {
      parts[i].setNull(row);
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

  /** Text must be valid UTF-8, here and in the other ways to set it. */
  public void setBytes(int row, byte[] bytes, int from, int length) {
    if (length <= MAX_INLINED && from <= bytes.length - MAX_INLINED) {
      int inHead = Math.min(length, Integer.BYTES);
      long head = firstBytes(bytes, from, inHead);
      long tail = firstBytes(bytes, from + Integer.BYTES, length - inHead);
      data.putLong(slot(row), head << Integer.SIZE | length).putLong(slot(row) + Long.BYTES, tail);
    } else if (length <= MAX_INLINED) {
      int at = clearString(row, length);
      for (int i = 0; i < length; i++) {
        data.put(at + i, bytes[from + i]);
      }
    } else {
      ALL_MEMORY.setBytes(reserve(length), bytes, from, length);
      setReserved(row, length);
    }
  }

  /** Copies bytes from outside the heap, such as a slice of an argument. */
  public void setBytes(int row, long address, int length) {
    if (length <= MAX_INLINED) {
      int at = clearString(row, length);
      if (length >= Integer.BYTES) {
        // Three words cover it, and may overlap.
        int last = length - Integer.BYTES;
        data.putInt(at, ALL_MEMORY.getInt(address));
        data.putInt(at + last / 2, ALL_MEMORY.getInt(address + last / 2));
        data.putInt(at + last, ALL_MEMORY.getInt(address + last));
      } else {
        for (int i = 0; i < length; i++) {
          data.put(at + i, ALL_MEMORY.getByte(address + i));
        }
      }
    } else {
      ALL_MEMORY.setBytes(reserve(length), ALL_MEMORY, address, length);
      setReserved(row, length);
    }
  }

  /** The address at which to write up to so many bytes, for {@link #setReserved}. */
  public long reserve(int bytes) {
    return strings.reserve(bytes);
  }

  /** Sets a row to the first bytes of those that were last reserved. */
  public void setReserved(int row, int length) {
    long address = strings.next();
    if (length <= MAX_INLINED) {
      setBytes(row, address, length);
    } else {
      strings.take(length);
      int at = slot(row);
      data.putInt(at, length).putInt(at + Integer.BYTES, ALL_MEMORY.getInt(address));
      setUpperBits(row, address);
    }
  }

  /** Gives a row of a list result so many elements, and tells which is the first of them. */
  public int addElements(int row, int count) {
    int first = elementCount;
    growElements(count);
    setBits(row, first);
    setUpperBits(row, count);
    return first;
  }

  /** Gives one more element to the row that last got any, and tells which it is. */
  public int appendElement(int row) {
    return appendElements(row, 1);
  }

  /** The same for so many, of which it tells the first. */
  public int appendElements(int row, int count) {
    growElements(count);
    setUpperBits(row, upperBits(row) + count);
    return elementCount - count;
  }

  /** Notes where a row begins that may be {@link #discard discarded}. */
  public void mark() {
    markedElementCount = elementCount;
    for (CallbackVector part : parts) {
      part.mark();
    }
  }

  /** Forgets what has been set of this row since the {@link #mark}, so that it can be set again. */
  public void discard(int row) {
    discard(row, row + 1);
  }

  /** Ends the writing of a result. */
  void finish() {
    for (CallbackVector part : parts) {
      part.finish();
    }
    if (isList) {
      memory.setElementCount(elementCount);
    }
  }

  private void discard(int from, int to) {
    for (int row = from; validity != null && row < to; row++) {
      validity.put(row >>> 3, (byte) (validity.get(row >>> 3) | 1 << (row & 7)));
    }
    if (isList) {
      elements().discard(markedElementCount, elementCount);
      elementCount = markedElementCount;
    } else {
      for (CallbackVector field : parts) {
        field.discard(from, to);
      }
    }
  }

  private void growElements(int count) {
    size.add((long) count * Math.max(Long.BYTES, elements().width));
    elementCount += count;
    if (elementCount > elements().rows) {
      int capacity = Math.max(MIN_ELEMENTS, 2 * Integer.highestOneBit(elementCount - 1));
      memory.setElementCount(capacity);
      elements().growTo(capacity);
    }
  }

  private void locate(int count) {
    rows = count;
    if (rows > 0) {
      if (width > 0) {
        data = memory.data((long) rows * width).order(ByteOrder.nativeOrder());
        dataAddress = MemoryUtil.getByteBufferAddress(data);
      }
      validity = memory.validity(rows);
    }
  }

  private void locateAll(int count) {
    locate(count);
    for (CallbackVector part : parts) {
      part.locateAll(isList ? memory.elementCount() : count);
    }
  }

  /**
   * Follows a result whose memory the engine has moved. It may hold the nulls of an earlier use.
   */
  private void growTo(int count) {
    int known = rows;
    locate(count);
    for (int i = known / Byte.SIZE; validity != null && i < (rows + 7) / Byte.SIZE; i++) {
      validity.put(i, (byte) -1);
    }
    for (int i = 0; !isList && i < parts.length; i++) {
      parts[i].growTo(count);
    }
  }

  private void repeatFirstRow() {
    rowMask = 0;
    for (int i = 0; !isList && i < parts.length; i++) {
      parts[i].repeatFirstRow();
    }
  }

  /** Gives the place of its bytes. The engine compares short strings with their padding. */
  private int clearString(int row, int length) {
    int at = slot(row);
    data.putLong(at, length).putLong(at + Long.BYTES, 0);
    return at + Integer.BYTES;
  }

  /** A word with zeros after so many bytes. It shifts twice, since a shift by 64 does nothing. */
  private static long firstBytes(byte[] bytes, int from, int count) {
    return (long) WORDS.get(bytes, from) & ~(-1L << (4 * count) << (4 * count));
  }

  private int slot(int row) {
    return (row & rowMask) * width;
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
