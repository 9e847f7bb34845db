package dev.bellows.kernel.variant;

import static dev.bellows.pages.json.JsonInput.require;

import dev.bellows.engine.CallbackVector;
import dev.bellows.kernel.Bytes;
import java.util.Arrays;
import org.apache.spark.unsafe.Platform;

/** Makes the very bytes that Spark's {@code VariantBuilder} makes, of one variant after another. */
final class VariantWriter {
  /** A container of more members has a count of four bytes. */
  private static final int MAX_SMALL_COUNT = 255;

  final VariantKeys keys = new VariantKeys();
  private final Bytes out = new Bytes();

  /**
   * Of the open containers: a field's id in the upper half, and the member's place in the lower.
   */
  private long[] members = new long[64];

  private int memberCount;

  void clear() {
    keys.clear();
    out.clear();
    out.extend(Integer.BYTES);
    memberCount = 0;
  }

  /** Of a primitive, whose value comes next. */
  void addHeader(int header) {
    out.append((byte) (header << 2));
  }

  void addFixed(long value, int width) {
    int at = out.extend(width);
    Platform.putLong(out.array(), Platform.BYTE_ARRAY_OFFSET + (long) at, value);
  }

  void addBytes(byte[] bytes, int from, int length) {
    out.append(bytes, from, length);
  }

  void addString(byte[] bytes, int from, int length) {
    if (length > VariantFormat.MAX_SHORT_STRING) {
      addHeader(VariantFormat.STRING);
      addFixed(length, Integer.BYTES);
    } else {
      out.append((byte) (length << 2 | VariantFormat.SHORT_STRING));
    }
    addBytes(bytes, from, length);
  }

  /** Starts an object or an array, and gives a mark for its members and its end. */
  int open() {
    return memberCount;
  }

  /** The element's value comes next. */
  void addElement() {
    require(out.length() <= VariantFormat.MAX_BYTES);
    if (memberCount == members.length) {
      members = Arrays.copyOf(members, 2 * memberCount);
    }
    members[memberCount++] = out.length();
  }

  /**
   * For the key that has just been appended. It keeps the fields sorted, and takes no key twice.
   */
  void addField(int mark) {
    int id = keys.intern();
    int low = mark;
    int high = memberCount;
    while (low < high) {
      int middle = (low + high) >>> 1;
      int other = (int) (members[middle] >>> Integer.SIZE);
      require(other != id);
      if (keys.compare(other, id) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    addElement();
    for (int i = memberCount - 1; i > low; i--) {
      members[i] = members[i - 1];
    }
    members[low] = (long) id << Integer.SIZE | out.length();
  }

  /** Puts a container's header before the values of its members. */
  void close(int mark, boolean isObject) {
    int start = out.length();
    int maxId = 0;
    for (int i = mark; i < memberCount; i++) {
      start = Math.min(start, (int) members[i]);
      maxId = Math.max(maxId, (int) (members[i] >>> Integer.SIZE));
    }
    int count = memberCount - mark;
    int dataBytes = out.length() - start;
    require(out.length() <= VariantFormat.MAX_BYTES);
    int large = count > MAX_SMALL_COUNT ? 1 : 0;
    int countWidth = large == 1 ? Integer.BYTES : 1;
    int idWidth = isObject ? widthOf(maxId) : 0;
    int offsetWidth = widthOf(dataBytes);
    int headerBytes = 1 + countWidth + count * idWidth + (count + 1) * offsetWidth;
    out.extend(headerBytes);
    System.arraycopy(out.array(), start, out.array(), start + headerBytes, dataBytes);

    int header = (isObject ? large << 4 | (idWidth - 1) << 2 : large << 2) | (offsetWidth - 1);
    int at = put(start, header << 2 | (isObject ? VariantFormat.OBJECT : VariantFormat.ARRAY), 1);
    at = put(at, count, countWidth);
    for (int i = mark; i < memberCount; i++) {
      at = put(at, (int) (members[i] >>> Integer.SIZE), idWidth);
    }
    for (int i = mark; i < memberCount; i++) {
      at = put(at, (int) members[i] - start, offsetWidth);
    }
    put(at, dataBytes, offsetWidth);
    memberCount = mark;
  }

  void writeTo(CallbackVector result, int row) {
    put(0, out.length() - Integer.BYTES, Integer.BYTES);
    int width = widthOf(Math.max(keys.text.length(), keys.count()));
    addFixed(VariantFormat.VERSION | (width - 1) << 6, 1);
    addFixed(keys.count(), width);
    for (int id = 0; id <= keys.count(); id++) {
      addFixed(keys.offset(id), width);
    }
    addBytes(keys.text.array(), 0, keys.text.length());
    require(out.length() <= VariantFormat.MAX_BYTES);
    out.writeTo(result, row);
  }

  private int put(int at, int value, int width) {
    byte[] bytes = out.array();
    for (int i = 0; i < width; i++) {
      bytes[at + i] = (byte) (value >> (Byte.SIZE * i));
    }
    return at + width;
  }

  private static int widthOf(int value) {
    return value < 1 << 8 ? 1 : value < 1 << 16 ? 2 : 3;
  }
}
