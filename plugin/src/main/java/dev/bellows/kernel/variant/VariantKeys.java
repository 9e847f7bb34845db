package dev.bellows.kernel.variant;

import static dev.bellows.pages.json.JsonInput.require;

import dev.bellows.json.JsonOutput;
import dev.bellows.kernel.Bytes;
import java.util.Arrays;
import org.apache.spark.unsafe.Platform;

/** The dictionary of one variant, with its keys in the order in which they first came. */
final class VariantKeys {
  private static final int MAX_KEYS = 4096;
  private static final int SLOT_BITS = 13;

  /** 2^64 over the golden ratio. */
  private static final long SPREAD = 0x9E3779B97F4A7C15L;

  /** All keys, one after another. A key that is being added comes last. */
  final Bytes text = new Bytes();

  private final int[] offsets = new int[MAX_KEYS + 1];

  /** The first eight bytes of each key, as an unsigned number that sorts as they do. */
  private final long[] heads = new long[MAX_KEYS];

  private final short[] slotOfId = new short[MAX_KEYS];

  /** An id plus one, by the hash of its key. */
  private final short[] slots = new short[1 << SLOT_BITS];

  private int count;

  void clear() {
    for (int id = 0; id < count; id++) {
      slots[slotOfId[id]] = 0;
    }
    count = 0;
    text.clear();
  }

  int count() {
    return count;
  }

  /** For ids up to the count. */
  int offset(int id) {
    return offsets[id];
  }

  /** The id of the key that has just been appended to the text. */
  int intern() {
    require(count < MAX_KEYS);
    int start = offsets[count];
    int end = text.length();
    long head = wordAt(start, end);
    offsets[count + 1] = end;
    heads[count] = Long.reverseBytes(head);
    long hash = head * SPREAD;
    for (int at = start + Long.BYTES; at < end; at += Long.BYTES) {
      hash = (Long.rotateLeft(hash, 29) + wordAt(at, end)) * SPREAD;
    }
    int slot = (int) (hash >>> (Long.SIZE - SLOT_BITS));
    for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
      if (compare(slots[slot] - 1, count) == 0) {
        text.truncate(start);
        return slots[slot] - 1;
      }
    }
    // Spark sorts keys as UTF-16, in which a surrogate pair comes before some other characters.
    require(!JsonOutput.hasSupplementary(text.array(), start, end));
    slots[slot] = (short) (count + 1);
    slotOfId[count] = (short) slot;
    return count++;
  }

  int compare(int one, int other) {
    if (heads[one] != heads[other]) {
      return Long.compareUnsigned(heads[one], heads[other]);
    }
    byte[] bytes = text.array();
    return Arrays.compareUnsigned(
        bytes, offsets[one], offsets[one + 1], bytes, offsets[other], offsets[other + 1]);
  }

  /** With zeros past the end. */
  private long wordAt(int at, int end) {
    long word = Platform.getLong(text.array(), Platform.BYTE_ARRAY_OFFSET + (long) at);
    return end - at >= Long.BYTES ? word : word & ~(-1L << (Byte.SIZE * (end - at)));
  }
}
