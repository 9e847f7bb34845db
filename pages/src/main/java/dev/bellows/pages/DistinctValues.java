package dev.bellows.pages;

/** Numbers values from 0, in the order in which each is first seen. */
public final class DistinctValues {
  private static final int FIRST_SLOTS = 64;

  private final PlainValues entries = new PlainValues();
  private long[] hashes = new long[FIRST_SLOTS];

  /** One more than the number of an entry, or 0. */
  private int[] slots = new int[FIRST_SLOTS];

  public PlainValues entries() {
    return entries;
  }

  /** The number of each value. It stops short once the entries take more than these bytes. */
  public int[] numbersOf(PlainValues values, long maxBytes) {
    int[] numbers = new int[values.count()];
    for (int i = 0; i < numbers.length && entries.size() <= maxBytes; i++) {
      numbers[i] = numberOf(values, i);
    }
    return numbers;
  }

  private int numberOf(PlainValues values, int index) {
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
