package dev.bellows.write;

import java.io.IOException;
import java.util.Optional;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;

/** The distinct values of one column chunk, for as long as they save space. */
@SuppressWarnings(
    "deprecation") // Parquet's other ways to copy the bytes need a stream or a releaser.
final class Dictionary {
  private static final int FIRST_SLOTS = 64;

  private final int maxBytes;
  private final Slices entries = new Slices();
  private long[] hashes = new long[FIRST_SLOTS];

  /** One more than the number of an entry, or 0. */
  private int[] slots = new int[FIRST_SLOTS];

  private boolean closed;

  /** With no bytes it encodes nothing. */
  Dictionary(int maxBytes) {
    this.maxBytes = maxBytes;
    closed = maxBytes == 0;
  }

  /** A page's values as numbers of entries. Once this is empty, it is for all later pages. */
  Optional<BytesInput> encode(Slices values) throws IOException {
    if (closed || values.count() == 0) {
      return Optional.empty();
    }
    int earlier = entries.count();
    int[] numbers = new int[values.count()];
    for (int i = 0; i < numbers.length && entries.size() <= maxBytes; i++) {
      numbers[i] = numberOf(values, i);
    }
    int width = BytesUtils.getWidthFromMaxInt(entries.count() - 1);
    boolean saves =
        earlier > 0 || entries.size() + (long) numbers.length * width / Byte.SIZE < values.size();
    if (!saves || entries.size() > maxBytes) {
      entries.keepFirst(earlier);
      closed = true;
      return Optional.empty();
    }
    try (var runs =
        new RunLengthBitPackingHybridEncoder(
            width, numbers.length, 4 * numbers.length, HeapByteBufferAllocator.getInstance())) {
      for (int number : numbers) {
        runs.writeInt(number);
      }
      return Optional.of(
          BytesInput.concat(
              BytesInput.from(new byte[] {(byte) width}),
              BytesInput.from(runs.toBytes().toByteArray())));
    }
  }

  Slices entries() {
    return entries;
  }

  private int numberOf(Slices values, int index) {
    long hash = values.hash(index);
    int slot = firstSlot(hash);
    for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
      if (hashes[slot] == hash && entries.matches(slots[slot] - 1, values, index)) {
        return slots[slot] - 1;
      }
    }
    entries.add(values, index);
    slots[slot] = entries.count();
    hashes[slot] = hash;
    if (2 * entries.count() > slots.length) {
      grow();
    }
    return entries.count() - 1;
  }

  private int firstSlot(long hash) {
    return (int) (hash >>> Long.numberOfLeadingZeros(slots.length - 1L));
  }

  private void grow() {
    int[] oldSlots = slots;
    long[] oldHashes = hashes;
    slots = new int[2 * oldSlots.length];
    hashes = new long[slots.length];
    for (int old = 0; old < oldSlots.length; old++) {
      if (oldSlots[old] != 0) {
        int slot = firstSlot(oldHashes[old]);
        while (slots[slot] != 0) {
          slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = oldSlots[old];
        hashes[slot] = oldHashes[old];
      }
    }
  }
}
