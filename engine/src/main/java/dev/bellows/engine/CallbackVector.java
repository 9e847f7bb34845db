package dev.bellows.engine;

import dev.bellows.engine.plan.ValueType;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.function.Consumer;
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
  private static final int MAX_INLINED = 12;

  private static final int MIN_ELEMENTS = 2048;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final VectorMemory memory;
  private final ValueType type;
  private final int width;

  /** With the fields of a struct. */
  private final int rowBytes;

  private final boolean isList;
  private final CallbackVector[] parts;
  private final ResultSize size;
  private final StringHeap strings;
  private int rows;

  /** Zero in a constant, whose first row stands for all. */
  private int rowMask = -1;

  private long data;

  /** The address of a bit for each row, or 0 if none is null. */
  private long validity;

  private int elementCount;
  private int markedElementCount;

  private CallbackVector(VectorMemory memory, ValueType type, ResultSize size) {
    this.memory = memory;
    this.type = type;
    this.size = size;
    width = VectorMemory.width(type);
    isList = type instanceof ValueType.Sequence;
    strings = new StringHeap(memory, size);
    parts = new CallbackVector[type.parts().size()];
    for (int i = 0; i < parts.length; i++) {
      parts[i] =
          new CallbackVector(
              isList ? memory.elements() : memory.field(i), type.parts().get(i), size);
    }
    int bytes = width;
    for (int i = 0; !isList && i < parts.length; i++) {
      bytes += parts[i].rowBytes;
    }
    rowBytes = bytes;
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
    return validity != 0;
  }

  public boolean isNull(int row) {
    return validity != 0 && (RawMemory.getByte(validityOf(row)) >> (row & rowMask & 7) & 1) == 0;
  }

  /** A value of fixed width, with its sign; of a decimal of over 18 digits, the lower half. */
  public long bits(int row) {
    long at = slot(row);
    return switch (width) {
      case Byte.BYTES -> RawMemory.getByte(at);
      case Short.BYTES -> RawMemory.getShort(at);
      case Integer.BYTES -> RawMemory.getInt(at);
      default -> RawMemory.getLong(at);
    };
  }

  public long upperBits(int row) {
    return RawMemory.getLong(slot(row) + Long.BYTES);
  }

  /** Of text or binary. */
  public int length(int row) {
    return RawMemory.getInt(slot(row));
  }

  public long address(int row) {
    long at = slot(row);
    return RawMemory.getInt(at) <= MAX_INLINED
        ? at + Integer.BYTES
        : RawMemory.getLong(at + Long.BYTES);
  }

  /**
   * Copies the words of so many rows from a vector of the same type that is no constant. Nulls, and
   * text that is not within its words, must then be set again.
   */
  public void copyWords(int row, CallbackVector source, int from, int count) {
    if (count > 0) {
      Objects.checkFromIndexSize(row, count, rows);
      Objects.checkFromIndexSize(from, count, source.rows);
      RawMemory.copy(source.slot(from), slot(row), count * width);
    }
  }

  public void setNull(int row) {
    if (validity == 0) {
      validity = addressOf(memory.writableValidity(rows));
    }
    RawMemory.putByte(
        validityOf(row), (byte) (RawMemory.getByte(validityOf(row)) & ~(1 << (row & 7))));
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
    long at = slot(row);
    switch (width) {
      case Byte.BYTES -> RawMemory.putByte(at, (byte) bits);
      case Short.BYTES -> RawMemory.putShort(at, (short) bits);
      case Integer.BYTES -> RawMemory.putInt(at, (int) bits);
      default -> RawMemory.putLong(at, bits);
    }
  }

  public void setUpperBits(int row, long bits) {
    RawMemory.putLong(slot(row) + Long.BYTES, bits);
  }

  /** Text must be valid UTF-8, here and in the other ways to set it. */
  public void setBytes(int row, byte[] bytes, int from, int length) {
    if (length <= MAX_INLINED && from <= bytes.length - MAX_INLINED) {
      int inHead = Math.min(length, Integer.BYTES);
      long head = firstBytes(bytes, from, inHead);
      long tail = firstBytes(bytes, from + Integer.BYTES, length - inHead);
      RawMemory.putLong(slot(row), head << Integer.SIZE | length);
      RawMemory.putLong(slot(row) + Long.BYTES, tail);
    } else if (length <= MAX_INLINED) {
      long at = clearString(row, length);
      for (int i = 0; i < length; i++) {
        RawMemory.putByte(at + i, bytes[from + i]);
      }
    } else {
      RawMemory.copyFromArray(bytes, from, reserve(length), length);
      setReserved(row, length);
    }
  }

  /** Copies bytes from outside the heap, such as a slice of an argument. */
  public void setBytes(int row, long address, int length) {
    if (length <= MAX_INLINED) {
      long at = clearString(row, length);
      if (length >= Integer.BYTES) {
        // Three words cover it, and may overlap.
        int last = length - Integer.BYTES;
        RawMemory.putInt(at, RawMemory.getInt(address));
        RawMemory.putInt(at + last / 2, RawMemory.getInt(address + last / 2));
        RawMemory.putInt(at + last, RawMemory.getInt(address + last));
      } else {
        for (int i = 0; i < length; i++) {
          RawMemory.putByte(at + i, RawMemory.getByte(address + i));
        }
      }
    } else {
      RawMemory.copy(address, reserve(length), length);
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
      long at = slot(row);
      RawMemory.putInt(at, length);
      RawMemory.putInt(at + Integer.BYTES, RawMemory.getInt(address));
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
    for (int row = from; validity != 0 && row < to; row++) {
      RawMemory.putByte(
          validityOf(row), (byte) (RawMemory.getByte(validityOf(row)) | 1 << (row & 7)));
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
    size.add((long) count * Math.max(Long.BYTES, elements().rowBytes));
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
        data = addressOf(memory.data((long) rows * width));
      }
      validity = addressOf(memory.validity(rows));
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
    for (int i = known / Byte.SIZE; validity != 0 && i < (rows + 7) / Byte.SIZE; i++) {
      RawMemory.putByte(validity + i, (byte) -1);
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
  private long clearString(int row, int length) {
    long at = slot(row);
    RawMemory.putLong(at, length);
    RawMemory.putLong(at + Long.BYTES, 0);
    return at + Integer.BYTES;
  }

  /** A word with zeros after so many bytes. It shifts twice, since a shift by 64 does nothing. */
  private static long firstBytes(byte[] bytes, int from, int count) {
    return (long) WORDS.get(bytes, from) & ~(-1L << (4 * count) << (4 * count));
  }

  private long slot(int row) {
    return data + (long) Objects.checkIndex(row & rowMask, rows) * width;
  }

  private long validityOf(int row) {
    return validity + (Objects.checkIndex(row & rowMask, rows) >>> 3);
  }

  private static long addressOf(@Nullable ByteBuffer buffer) {
    return buffer == null ? 0 : MemoryUtil.getByteBufferAddress(buffer);
  }
}
