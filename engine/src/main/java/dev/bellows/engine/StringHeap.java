package dev.bellows.engine;

/** Deals out room for a result's long strings from blocks, which saves a native call for each. */
final class StringHeap {
  static final int MAX_BLOCK_BYTES = 128 << 10;
  private static final int MIN_BLOCK_BYTES = 4 << 10;

  private final VectorMemory memory;
  private final ResultSize size;
  private int blockBytes = MIN_BLOCK_BYTES;
  private long next;
  private long end;

  StringHeap(VectorMemory memory, ResultSize size) {
    this.memory = memory;
    this.size = size;
  }

  /** The address of so many free bytes, which stay free until {@link #take}. */
  long reserve(int bytes) {
    if (bytes > end - next || end == 0) {
      addBlock(bytes);
    }
    return next;
  }

  /** Of the bytes that were last reserved. */
  long next() {
    return next;
  }

  void take(int bytes) {
    if (bytes > end - next) {
      throw new IndexOutOfBoundsException("a value is longer than the room reserved for it");
    }
    next += bytes;
  }

  private void addBlock(int least) {
    // What is left of a block is lost, so a long value gets a block of just its size.
    int bytes = least > MAX_BLOCK_BYTES / 4 ? least : fitting(least);
    size.add(bytes);
    next = memory.allocate(bytes);
    end = next + bytes;
  }

  private int fitting(int least) {
    int bytes = Math.min(MAX_BLOCK_BYTES, Math.max(blockBytes, Integer.highestOneBit(least) * 8));
    blockBytes = Math.min(MAX_BLOCK_BYTES, 2 * bytes);
    return bytes;
  }
}
