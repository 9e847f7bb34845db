package dev.bellows.json;

import dev.bellows.columnar.ValueSink;
import java.util.Arrays;

/**
 * The values of one record, held until all of it is known to be taken. So fields may come in any
 * order, and a column never has to give a value back. Each value has a slot. A struct's fields have
 * slots in a row. An element of a list has two: its value and a link to the next. An entry of a map
 * has a third, for its key.
 */
final class JsonSlots {
  static final int LINK = 1;
  static final int KEY = 2;

  private static final byte ABSENT = 0;
  private static final byte NULL = 1;
  private static final byte BITS = 2;
  private static final byte WIDE = 3;
  private static final byte IN_RECORD = 4;
  private static final byte IN_BUFFER = 5;
  private static final byte NESTED = 6;
  private static final byte WRITTEN = 7;

  /** For text that the record does not spell as it is. */
  final JsonOutput buffer = new JsonOutput();

  private byte[] record = {};
  private byte[] states = new byte[64];
  private long[] values = new long[states.length];
  private int count;

  void reset(byte[] newRecord) {
    Arrays.fill(states, 0, count, ABSENT);
    count = 0;
    buffer.truncate(0);
    record = newRecord;
  }

  /** Tells the first of so many new slots. */
  int add(int slots) {
    int first = count;
    if (slots > states.length - first) {
      states = Arrays.copyOf(states, Math.max(first + slots, 2 * states.length));
      values = Arrays.copyOf(values, states.length);
    }
    count += slots;
    return first;
  }

  boolean isAbsent(int slot) {
    return states[slot] == ABSENT;
  }

  void setNull(int slot) {
    states[slot] = NULL;
  }

  void setWritten(int slot) {
    states[slot] = WRITTEN;
  }

  void setBits(int slot, long bits) {
    set(slot, BITS, bits);
  }

  void setWide(int slot, long lower, long upper) {
    int halves = add(2);
    values[halves] = lower;
    values[halves + 1] = upper;
    set(slot, WIDE, halves);
  }

  void setFromRecord(int slot, int from, int to) {
    set(slot, IN_RECORD, pair(from, to - from));
  }

  /** To the end of the buffer. */
  void setFromBuffer(int slot, int from) {
    set(slot, IN_BUFFER, pair(from, buffer.size() - from));
  }

  /** With its first field or element, and the number of its elements. */
  void setNested(int slot, int first, int elements) {
    set(slot, NESTED, pair(first, elements));
  }

  /** The slot of a struct's first field. */
  int firstOf(int slot) {
    return (int) (values[slot] >>> Integer.SIZE);
  }

  void write(int slot, JsonTarget type, ValueSink column, int row) {
    long value = values[slot];
    switch (states[slot]) {
      case BITS -> column.setBits(row, value);
      case WIDE -> column.setWide(row, values[(int) value], values[(int) value + 1]);
      case IN_RECORD -> column.setBytes(row, record, firstOf(slot), (int) value);
      case IN_BUFFER -> column.setBytes(row, buffer.bytes(), firstOf(slot), (int) value);
      case NESTED -> writeNested(firstOf(slot), (int) value, type, column, row);
      case WRITTEN -> {}
      default -> column.setNull(row);
    }
  }

  private void writeNested(int first, int elements, JsonTarget type, ValueSink column, int row) {
    if (type.kind == JsonKind.STRUCT) {
      column.setStruct(row);
      for (int field = 0; field < type.parts.length; field++) {
        write(first + field, type.parts[field], column.part(field), row);
      }
      return;
    }
    int start = column.addElements(row, elements);
    ValueSink part = column.part(0);
    int slot = first;
    for (int i = start; i < start + elements; i++) {
      if (type.kind == JsonKind.MAP) {
        part.setStruct(i);
        write(slot + KEY, type, part.part(0), i);
        write(slot, type.parts[0], part.part(1), i);
      } else {
        write(slot, type.parts[0], part, i);
      }
      slot = (int) values[slot + LINK];
    }
  }

  private void set(int slot, byte state, long value) {
    states[slot] = state;
    values[slot] = value;
  }

  private static long pair(int upper, int lower) {
    return (long) upper << Integer.SIZE | lower;
  }
}
