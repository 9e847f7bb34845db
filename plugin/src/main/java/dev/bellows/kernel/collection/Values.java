package dev.bellows.kernel.collection;

import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Simple;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.array.ByteArrayMethods;

/** Copies, compares and hashes the values of one type as Spark does, nulls too. */
final class Values {
  private enum Kind {
    INTEGER,
    FLOAT,
    DOUBLE,
    WIDE_DECIMAL,
    BYTES,
    STRUCT,
    LIST
  }

  /** The engine holds so short a string in its two words, padded with zeros. */
  private static final int MAX_INLINED = 12;

  private static final int MIN_BULK = 3;
  private static final long MIXER = 0x9E3779B97F4A7C15L;

  private final Kind kind;
  private final Values[] parts;
  private final boolean holdsFloats;

  Values(ValueType type) {
    kind = kindOf(type);
    parts = type.parts().stream().map(Values::new).toArray(Values[]::new);
    holdsFloats = type.holdsFloats();
  }

  /** For the elements of a list, or the entries of a map. */
  static Values within(ValueType sequence) {
    return new Values(((ValueType.Sequence) sequence).element());
  }

  /** Where a row's elements start among those of all rows. */
  static int first(CallbackVector list, int row) {
    return (int) list.bits(row);
  }

  static int count(CallbackVector list, int row) {
    return (int) list.upperBits(row);
  }

  static boolean holdsNull(CallbackVector list, int row) {
    return firstNull(list, row) < first(list, row) + count(list, row);
  }

  /** Where a row's first null element is, or else where its elements end. */
  static int firstNull(CallbackVector list, int row) {
    CallbackVector elements = list.elements();
    int end = first(list, row) + count(list, row);
    for (int i = first(list, row); elements.mayHaveNulls() && i < end; i++) {
      if (elements.isNull(i)) {
        return i;
      }
    }
    return end;
  }

  void copy(CallbackVector from, int index, CallbackVector to, int target) {
    if (from.isNull(index)) {
      to.setNull(target);
    } else if (isOneWord()) {
      to.setBits(target, from.bits(index));
    } else if (kind == Kind.STRUCT) {
      for (int i = 0; i < parts.length; i++) {
        parts[i].copy(from.field(i), index, to.field(i), target);
      }
    } else if (kind == Kind.LIST) {
      int count = count(from, index);
      int start = to.addElements(target, count);
      parts[0].copy(from.elements(), first(from, index), to.elements(), start, count);
    } else if (kind == Kind.BYTES && from.length(index) > MAX_INLINED) {
      to.setBytes(target, from.address(index), from.length(index));
    } else {
      to.setBits(target, from.bits(index));
      to.setUpperBits(target, from.upperBits(index));
    }
  }

  void copy(CallbackVector from, int index, CallbackVector to, int target, int count) {
    if (count < MIN_BULK || kind == Kind.LIST || (kind == Kind.STRUCT && from.mayHaveNulls())) {
      for (int i = 0; i < count; i++) {
        copy(from, index + i, to, target + i);
      }
      return;
    }
    for (int i = 0; i < parts.length; i++) {
      parts[i].copy(from.field(i), index, to.field(i), target, count);
    }
    if (kind != Kind.STRUCT) {
      to.copyWords(target, from, index, count);
    }
    for (int i = 0; (kind == Kind.BYTES || from.mayHaveNulls()) && i < count; i++) {
      if (from.isNull(index + i)) {
        to.setNull(target + i);
      } else if (kind == Kind.BYTES && from.length(index + i) > MAX_INLINED) {
        to.setBytes(target + i, from.address(index + i), from.length(index + i));
      }
    }
  }

  /** Where the first of these values is that equals one that is not null, or -1. */
  int indexOf(CallbackVector values, int from, int count, CallbackVector wanted, int row) {
    long word = word(wanted, row);
    for (int i = from; i < from + count; i++) {
      if (word(values, i) == word && equal(values, i, wanted, row)) {
        return i;
      }
    }
    return -1;
  }

  /** Where the first of the least or greatest values is that are not null, or -1. */
  int extreme(CallbackVector values, int from, int count, boolean isGreatest) {
    int best = -1;
    long bestWord = 0;
    for (int i = from; i < from + count; i++) {
      if (values.isNull(i)) {
        continue;
      }
      long word = kind == Kind.INTEGER ? values.bits(i) : 0;
      int order =
          kind == Kind.INTEGER || best < 0
              ? Long.compare(word, bestWord)
              : compare(values, i, values, best);
      if (best < 0 || (isGreatest ? order > 0 : order < 0)) {
        best = i;
        bestWord = word;
      }
    }
    return best;
  }

  /** Null comes first and NaN last, and the two zeros are equal. */
  int compare(CallbackVector left, int i, CallbackVector right, int j) {
    if (left.isNull(i) || right.isNull(j)) {
      return Boolean.compare(right.isNull(j), left.isNull(i));
    }
    return switch (kind) {
      case INTEGER -> Long.compare(left.bits(i), right.bits(j));
      case FLOAT, DOUBLE -> Double.compare(number(left, i) + 0.0, number(right, j) + 0.0);
      case WIDE_DECIMAL ->
          left.upperBits(i) == right.upperBits(j)
              ? Long.compareUnsigned(left.bits(i), right.bits(j))
              : Long.compare(left.upperBits(i), right.upperBits(j));
      case BYTES -> compareBytes(left, i, right, j);
      case STRUCT -> compareFields(left, i, right, j);
      case LIST -> compareElements(left, i, right, j);
    };
  }

  boolean equal(CallbackVector left, int i, CallbackVector right, int j) {
    if (kind != Kind.BYTES || left.isNull(i) || right.isNull(j)) {
      return compare(left, i, right, j) == 0;
    }
    // The first word is the length and the first four bytes.
    int length = left.length(i);
    return left.bits(i) == right.bits(j)
        && (length <= MAX_INLINED
            ? left.upperBits(i) == right.upperBits(j)
            : ByteArrayMethods.arrayEquals(null, left.address(i), null, right.address(j), length));
  }

  /** The same for equal values that are not null, and cheap. */
  long word(CallbackVector values, int index) {
    return kind == Kind.INTEGER || kind == Kind.BYTES ? values.bits(index) : 0;
  }

  int hash(CallbackVector values, int index) {
    if (values.isNull(index)) {
      return 0;
    }
    long hash = 0;
    switch (kind) {
      case INTEGER, WIDE_DECIMAL -> hash = values.bits(index);
      case FLOAT, DOUBLE -> hash = Double.doubleToLongBits(number(values, index) + 0.0);
      case BYTES ->
          hash =
              values.length(index) <= MAX_INLINED
                  ? values.bits(index) * MIXER + values.upperBits(index)
                  : XXH64.hashUnsafeBytes(null, values.address(index), values.length(index), 0);
      case STRUCT -> {
        for (int i = 0; i < parts.length; i++) {
          hash = 31 * hash + parts[i].hash(values.field(i), index);
        }
      }
      case LIST -> {
        for (int i = 0; i < count(values, index); i++) {
          hash = 31 * hash + parts[0].hash(values.elements(), first(values, index) + i);
        }
      }
    }
    return (int) (((hash ^ hash >>> 32) * MIXER) >>> 32);
  }

  /**
   * Whether any of these values is or holds a NaN or -0.0. Spark's sets, sorts and maps each treat
   * them in their own way, which has changed between versions.
   */
  boolean hasSpecialFloat(CallbackVector values, int from, int count) {
    for (int index = from; holdsFloats && index < from + count; index++) {
      if (!values.isNull(index) && isSpecialFloat(values, index)) {
        return true;
      }
    }
    return false;
  }

  boolean isOneWord() {
    return kind == Kind.INTEGER || kind == Kind.FLOAT || kind == Kind.DOUBLE;
  }

  /** Turns one word into a number that sorts as its value does, and that number into the word. */
  long sortKey(long bits) {
    return kind == Kind.INTEGER || bits >= 0
        ? bits
        : bits ^ (kind == Kind.FLOAT ? Integer.MAX_VALUE : Long.MAX_VALUE);
  }

  private boolean isSpecialFloat(CallbackVector values, int index) {
    if (kind == Kind.LIST) {
      return parts[0].hasSpecialFloat(
          values.elements(), first(values, index), count(values, index));
    }
    if (kind == Kind.STRUCT) {
      for (int i = 0; i < parts.length; i++) {
        if (parts[i].hasSpecialFloat(values.field(i), index, 1)) {
          return true;
        }
      }
      return false;
    }
    double number = number(values, index);
    return Double.isNaN(number) || Double.doubleToRawLongBits(number) == Long.MIN_VALUE;
  }

  private double number(CallbackVector values, int index) {
    long bits = values.bits(index);
    return kind == Kind.FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
  }

  private int compareFields(CallbackVector left, int i, CallbackVector right, int j) {
    int order = 0;
    for (int field = 0; order == 0 && field < parts.length; field++) {
      order = parts[field].compare(left.field(field), i, right.field(field), j);
    }
    return order;
  }

  private int compareElements(CallbackVector left, int i, CallbackVector right, int j) {
    int order = 0;
    for (int k = 0; order == 0 && k < Math.min(count(left, i), count(right, j)); k++) {
      order =
          parts[0].compare(
              left.elements(), first(left, i) + k, right.elements(), first(right, j) + k);
    }
    return order != 0 ? order : Integer.compare(count(left, i), count(right, j));
  }

  private static int compareBytes(CallbackVector left, int i, CallbackVector right, int j) {
    // The upper half of the first word has the first four bytes, padded with zeros.
    int order =
        Integer.compareUnsigned(
            Integer.reverseBytes((int) (left.bits(i) >>> 32)),
            Integer.reverseBytes((int) (right.bits(j) >>> 32)));
    return order != 0
        ? order
        : compareBytes(left.address(i), left.length(i), right.address(j), right.length(j));
  }

  private static int compareBytes(long left, int leftLength, long right, int rightLength) {
    int common = Math.min(leftLength, rightLength);
    int at = 0;
    while (at + Long.BYTES <= common
        && Platform.getLong(null, left + at) == Platform.getLong(null, right + at)) {
      at += Long.BYTES;
    }
    for (; at < common; at++) {
      int order =
          Byte.compareUnsigned(
              Platform.getByte(null, left + at), Platform.getByte(null, right + at));
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(leftLength, rightLength);
  }

  private static Kind kindOf(ValueType type) {
    if (type instanceof ValueType.Nested) {
      return type instanceof ValueType.Struct ? Kind.STRUCT : Kind.LIST;
    } else if (type instanceof ValueType.Decimal decimal) {
      boolean isWide = decimal.precision() > ValueType.Decimal.MAX_LONG_PRECISION;
      return isWide ? Kind.WIDE_DECIMAL : Kind.INTEGER;
    } else if (type.isFloatingPoint()) {
      return type == Simple.FLOAT ? Kind.FLOAT : Kind.DOUBLE;
    }
    return type == Simple.STRING || type == Simple.BINARY ? Kind.BYTES : Kind.INTEGER;
  }
}
