package dev.bellows.kernel.variant;

import static dev.bellows.pages.json.JsonInput.require;

import dev.bellows.engine.CallbackVector;
import dev.bellows.interop.TypeShim;
import dev.bellows.json.JsonLimits;
import dev.bellows.kernel.Bytes;
import dev.bellows.pages.json.JsonInput;
import java.util.Arrays;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Reads one variant after another. A value is known by the place of its first byte. The bytes may
 * come from any file, so it throws {@link JsonInput.Unusual} at whatever is out of bounds.
 */
final class VariantReader {
  static final int ROOT = Integer.BYTES;
  static final int MISSING = -1;

  /** Spark finds a key among so many by binary search. */
  private static final int MIN_SEARCHED = 32;

  private final Bytes all = new Bytes();
  private int valueEnd;
  private int keyWidth;
  private int keyCount;

  // Of the last key.
  private int keyStart;
  private int keyEnd;

  // Of the last container.
  private int count;
  private int idWidth;
  private int offsetWidth;
  private int ids;

  void load(CallbackVector vector, int row) {
    require(vector.length(row) > ROOT && vector.length(row) <= VariantFormat.MAX_BYTES);
    all.load(vector, row);
    valueEnd = ROOT + unsigned(0, Integer.BYTES, all.length());
    int header = unsigned(valueEnd, 1, all.length());
    require((header & 0xF) == VariantFormat.VERSION);
    keyWidth = (header >> 6) + 1;
    keyCount = unsigned(valueEnd + 1, keyWidth, all.length());
  }

  byte[] bytes() {
    return all.array();
  }

  int basicType(int value) {
    return unsigned(value, 1, valueEnd) & 3;
  }

  int header(int value) {
    return unsigned(value, 1, valueEnd) >> 2;
  }

  /** A signed number within the value's bytes. */
  long signed(int at, int width) {
    require(at + width <= valueEnd);
    int unused = Long.SIZE - Byte.SIZE * width;
    return wordAt(at) << unused >> unused;
  }

  /** Where the bytes of a string or of binary start. */
  int textStart(int value) {
    return value + 1 + (basicType(value) == VariantFormat.SHORT_STRING ? 0 : Integer.BYTES);
  }

  int textEnd(int value) {
    boolean isShort = basicType(value) == VariantFormat.SHORT_STRING;
    int end =
        textStart(value) + (isShort ? header(value) : unsigned(value + 1, Integer.BYTES, valueEnd));
    require(end <= valueEnd);
    return end;
  }

  /** Spark would repair any other text. */
  void requireUtf8(int from, int to) {
    require(TypeShim.isValid(UTF8String.fromBytes(bytes(), from, to - from)));
  }

  /**
   * @param isAscii whether the key sorts among others as it does in UTF-16
   */
  int field(int value, byte[] key, boolean isAscii) {
    if (!is(VariantFormat.OBJECT, value)) {
      return MISSING;
    }
    open(value);
    if (count < MIN_SEARCHED) {
      for (int i = 0; i < count; i++) {
        findKey(i);
        if (keyEnd - keyStart == key.length && compareKey(key) == 0) {
          return member(i);
        }
      }
      return MISSING;
    }
    require(isAscii);
    for (int low = 0, high = count - 1; low <= high; ) {
      int middle = (low + high) >>> 1;
      findKey(middle);
      int order = compareKey(key);
      if (order == 0) {
        return member(middle);
      } else if (order < 0) {
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    return MISSING;
  }

  int element(int value, int position) {
    if (!is(VariantFormat.ARRAY, value)) {
      return MISSING;
    }
    open(value);
    return position < count ? member(position) : MISSING;
  }

  /** As Spark makes a variant of a part of another: with only the keys that it needs. */
  void copy(int value, VariantWriter target, int depth) {
    int type = basicType(value);
    if (type == VariantFormat.PRIMITIVE || type == VariantFormat.SHORT_STRING) {
      int header = header(value);
      boolean isText =
          type == VariantFormat.SHORT_STRING
              || header == VariantFormat.STRING
              || header == VariantFormat.BINARY;
      int end = isText ? textEnd(value) : value + 1 + VariantFormat.widthOf(header);
      require(end <= valueEnd);
      target.addBytes(bytes(), value, end - value);
      return;
    }
    require(depth < JsonLimits.MAX_DEPTH);
    int mark = target.open();
    open(value);
    for (int i = 0; i < count; i++) {
      if (type == VariantFormat.OBJECT) {
        findKey(i);
        requireUtf8(keyStart, keyEnd);
        target.keys.text.append(bytes(), keyStart, keyEnd - keyStart);
        target.addField(mark);
      } else {
        target.addElement();
      }
      copy(member(i), target, depth + 1);
      open(value);
    }
    target.close(mark, type == VariantFormat.OBJECT);
  }

  /** Spark fails on a primitive that it does not know. */
  private boolean is(int containerType, int value) {
    int type = basicType(value);
    require(type != VariantFormat.PRIMITIVE || header(value) <= VariantFormat.STRING);
    return type == containerType;
  }

  private void open(int container) {
    int header = header(container);
    boolean isObject = basicType(container) == VariantFormat.OBJECT;
    int countWidth = (header >> (isObject ? 4 : 2) & 1) == 0 ? 1 : Integer.BYTES;
    count = unsigned(container + 1, countWidth, valueEnd);
    idWidth = isObject ? (header >> 2 & 3) + 1 : 0;
    offsetWidth = (header & 3) + 1;
    ids = container + 1 + countWidth;
  }

  private int member(int position) {
    int offsets = ids + count * idWidth;
    int data = offsets + (count + 1) * offsetWidth;
    return data + unsigned(offsets + position * offsetWidth, offsetWidth, valueEnd);
  }

  private void findKey(int position) {
    int id = unsigned(ids + position * idWidth, idWidth, valueEnd);
    require(id < keyCount);
    int offsets = valueEnd + 1 + keyWidth;
    int text = offsets + (keyCount + 1) * keyWidth;
    keyStart = text + unsigned(offsets + id * keyWidth, keyWidth, all.length());
    keyEnd = text + unsigned(offsets + (id + 1) * keyWidth, keyWidth, all.length());
    require(keyStart <= keyEnd && keyEnd <= all.length());
  }

  private int compareKey(byte[] key) {
    return Arrays.compareUnsigned(bytes(), keyStart, keyEnd, key, 0, key.length);
  }

  /** It is small enough that no sum of a few overflows. */
  private int unsigned(int at, int width, int limit) {
    require(at + width <= limit);
    long number = wordAt(at) & ~(-1L << (Byte.SIZE * width));
    require(number <= VariantFormat.MAX_BYTES);
    return (int) number;
  }

  private long wordAt(int at) {
    return Platform.getLong(bytes(), Platform.BYTE_ARRAY_OFFSET + (long) at);
  }
}
