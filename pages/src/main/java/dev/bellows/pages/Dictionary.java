package dev.bellows.pages;

import java.util.Optional;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;

/** The distinct values of one column chunk, for as long as they save space. */
final class Dictionary {
  private final int maxBytes;
  private final DistinctValues distinct = new DistinctValues();
  private final PlainValues entries = distinct.entries();
  private boolean closed;

  /** With no bytes it encodes nothing. */
  Dictionary(int maxBytes) {
    this.maxBytes = maxBytes;
    closed = maxBytes == 0;
  }

  /** A page's values as numbers of entries. Once this is empty, it is for all later pages. */
  Optional<BytesInput> encode(PlainValues values) {
    if (closed || values.count() == 0) {
      return Optional.empty();
    }
    int earlier = entries.count();
    int[] numbers = distinct.numbersOf(values, maxBytes);
    int width = BytesUtils.getWidthFromMaxInt(entries.count() - 1);
    boolean saves =
        earlier > 0 || entries.size() + (long) numbers.length * width / Byte.SIZE < values.size();
    if (!saves || entries.size() > maxBytes) {
      entries.keepFirst(earlier);
      closed = true;
      return Optional.empty();
    }
    return Optional.of(
        BytesInput.concat(
            BytesInput.from(new byte[] {(byte) width}), Runs.of(numbers, numbers.length, width)));
  }

  PlainValues entries() {
    return entries;
  }
}
