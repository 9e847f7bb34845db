package dev.bellows.write;

import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridValuesWriter;

/** The repetition or definition levels of one page. */
final class Levels {
  private final int max;
  private final RunLengthBitPackingHybridValuesWriter runs;

  Levels(int max) {
    this.max = max;
    runs =
        new RunLengthBitPackingHybridValuesWriter(
            BytesUtils.getWidthFromMaxInt(max), 64, 1 << 16, HeapByteBufferAllocator.getInstance());
  }

  void add(int level) {
    if (max > 0) {
      runs.writeInteger(level);
    }
  }

  /** Valid until {@link #clear}. */
  BytesInput toBytes() {
    return max > 0 ? runs.getBytes() : BytesInput.empty();
  }

  @SuppressWarnings("deprecation") // It is what parquet-java declares for levels that are absent.
  Encoding encoding() {
    return max > 0 ? Encoding.RLE : Encoding.BIT_PACKED;
  }

  void clear() {
    runs.reset();
  }
}
