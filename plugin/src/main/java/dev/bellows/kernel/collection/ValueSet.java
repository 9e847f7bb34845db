package dev.bellows.kernel.collection;

import dev.bellows.engine.CallbackVector;
import java.util.Arrays;

/** Distinct values, null among them, which stay in their vectors. It is used again for each row. */
final class ValueSet {
  /** So few are searched faster than they are hashed. */
  private static final int MAX_UNHASHED = 8;

  private final Values values;
  private CallbackVector[] vectors = new CallbackVector[MAX_UNHASHED];
  private int[] indexes = new int[MAX_UNHASHED];
  private long[] words = new long[MAX_UNHASHED];
  private int size;

  /** A member's number from 1, by its hash. The mask is zero while it is not in use. */
  private int[] slots = {};

  private int mask;

  ValueSet(Values values) {
    this.values = values;
  }

  /** Makes it empty, with room for so many. */
  void clear(int capacity) {
    size = 0;
    mask = capacity <= MAX_UNHASHED ? 0 : 4 * Integer.highestOneBit(capacity) - 1;
    if (mask >= slots.length) {
      slots = new int[mask + 1];
      vectors = new CallbackVector[Math.max(MAX_UNHASHED, slots.length / 2)];
      indexes = new int[vectors.length];
      words = new long[vectors.length];
    } else if (mask > 0) {
      Arrays.fill(slots, 0, mask + 1, 0);
    }
  }

  /** Tells whether it is new. */
  boolean add(CallbackVector vector, int index) {
    long word = word(vector, index);
    if (mask > 0) {
      int slot = slotOf(word, vector, index);
      if (slots[slot] != 0) {
        return false;
      }
      slots[slot] = size + 1;
    } else if (scan(word, vector, index) >= 0) {
      return false;
    }
    // Most rows have the same vector here, and a store of a reference is dear.
    if (vectors[size] != vector) {
      vectors[size] = vector;
    }
    words[size] = word;
    indexes[size++] = index;
    return true;
  }

  /** Tells whether all of them were new. */
  boolean addAll(CallbackVector vector, int from, int count) {
    boolean allNew = true;
    for (int index = from; index < from + count; index++) {
      allNew &= add(vector, index);
    }
    return allNew;
  }

  /** Where the equal member is in its own vector, or -1. */
  int find(CallbackVector vector, int index) {
    long word = word(vector, index);
    int member = mask > 0 ? slots[slotOf(word, vector, index)] - 1 : scan(word, vector, index);
    return member < 0 ? -1 : indexes[member];
  }

  private long word(CallbackVector vector, int index) {
    return vector.isNull(index) ? 0 : values.word(vector, index);
  }

  private boolean isMember(int member, long word, CallbackVector vector, int index) {
    return words[member] == word && values.equal(vectors[member], indexes[member], vector, index);
  }

  private int scan(long word, CallbackVector vector, int index) {
    for (int member = 0; member < size; member++) {
      if (isMember(member, word, vector, index)) {
        return member;
      }
    }
    return -1;
  }

  private int slotOf(long word, CallbackVector vector, int index) {
    int slot = values.hash(vector, index) & mask;
    while (slots[slot] != 0 && !isMember(slots[slot] - 1, word, vector, index)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
