package dev.bellows.pages;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.values.bitpacking.BytePacker;
import org.apache.parquet.column.values.bitpacking.Packer;

/**
 * Parquet's mix of repeated and bit-packed numbers. It takes a page at once, which is several times
 * as fast as parquet-java's encoder, which takes a number at a time.
 */
final class Runs {
  /** Numbers are packed in groups of this many. */
  private static final int GROUP = 8;

  private Runs() {}

  static BytesInput of(int[] numbers, int count, int width) {
    List<BytesInput> runs = new ArrayList<>();
    int unwritten = 0;
    for (int at = 0; at < count; ) {
      int end = at + 1;
      while (end < count && numbers[end] == numbers[at]) {
        end++;
      }
      if (end - at >= GROUP || end == count) {
        runs.add(packed(numbers, unwritten, at, width));
        runs.add(repeated(numbers[at], end - at, width));
        at = unwritten = end;
      } else {
        at += GROUP;
      }
    }
    runs.add(packed(numbers, unwritten, count, width));
    return BytesInput.concat(runs);
  }

  static BytesInput repeated(int number, int times, int width) {
    return BytesInput.concat(
        BytesInput.fromUnsignedVarInt(times << 1),
        BytesInput.from(
            BytesUtils.intToBytes(number), 0, BytesUtils.paddedByteCountFromBits(width)));
  }

  private static BytesInput packed(int[] numbers, int from, int to, int width) {
    int groups = (to - from + GROUP - 1) / GROUP;
    if (groups == 0) {
      return BytesInput.empty();
    }
    int[] padded = Arrays.copyOfRange(numbers, from, from + groups * GROUP);
    byte[] bytes = new byte[groups * width];
    BytePacker packer = Packer.LITTLE_ENDIAN.newBytePacker(width);
    for (int group = 0; group < groups; group++) {
      packer.pack8Values(padded, group * GROUP, bytes, group * width);
    }
    return BytesInput.concat(
        BytesInput.fromUnsignedVarInt(groups << 1 | 1), BytesInput.from(bytes));
  }
}
