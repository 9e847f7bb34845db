package dev.bellows.columnar;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import org.apache.spark.unsafe.Platform;

/** Unpacks blocks into one batch. Not safe for several threads. */
final class BlockDecoder {
  private final List<Layout> layouts;
  private long[] values = new long[0];

  BlockDecoder(List<Layout> layouts) {
    this.layouts = layouts;
  }

  /** Asks {@code memory} for each of Arrow's buffers, in Arrow's order. */
  Batch decode(List<Block> blocks, LongFunction<Region> memory) {
    List<BlockInput> inputs = blocks.stream().map(BlockInput::new).toList();
    int rows = 0;
    for (BlockInput input : inputs) {
      rows += input.rows();
      if (values.length < input.rows()) {
        values = new long[input.rows() + input.rows() / 4];
      }
    }
    List<Column> columns = new ArrayList<>();
    for (Layout layout : layouts) {
      Region validity = memory.apply(Layout.BIT.dataBytes(rows));
      boolean hasNulls = readValidity(inputs, validity, rows);
      if (layout == Layout.VARIABLE) {
        Region offsets = memory.apply(Layout.INT.dataBytes(rows + 1));
        Region data = memory.apply(readOffsets(inputs, offsets));
        readBytes(inputs, offsets, data);
        columns.add(new Column(layout, hasNulls, validity, offsets, data));
      } else {
        Region data = memory.apply(layout.dataBytes(rows));
        int first = 0;
        for (BlockInput input : inputs) {
          readFixed(input, layout, data, first);
          first += input.rows();
        }
        columns.add(new Column(layout, hasNulls, validity, Region.NONE, data));
      }
    }
    return new Batch(rows, columns);
  }

  private boolean readValidity(List<BlockInput> inputs, Region validity, int rows) {
    Platform.setMemory(validity.base(), validity.address(), Layout.BIT.dataBytes(rows), (byte) -1);
    boolean hasNulls = false;
    int first = 0;
    for (BlockInput input : inputs) {
      if (!input.skipRepeated(1)) {
        hasNulls = true;
        readFixed(input, Layout.BIT, validity, first);
      }
      first += input.rows();
    }
    return hasNulls;
  }

  private int readOffsets(List<BlockInput> inputs, Region offsets) {
    int row = 0;
    int end = 0;
    offsets.setInt(0, 0);
    for (BlockInput input : inputs) {
      input.getIntegers(values);
      for (int i = 0; i < input.rows(); i++) {
        end += (int) values[i];
        offsets.setInt(++row, end);
      }
    }
    return end;
  }

  private static void readBytes(List<BlockInput> inputs, Region offsets, Region data) {
    int row = 0;
    for (BlockInput input : inputs) {
      int start = offsets.intAt(row);
      row += input.rows();
      input.getBytes(data, start, offsets.intAt(row) - start);
    }
  }

  private void readFixed(BlockInput input, Layout layout, Region data, int first) {
    long[] source = values;
    int count = input.rows();
    input.getIntegers(source);
    switch (layout) {
      case BIT -> {
        for (int i = 0; i < count; i++) {
          data.setBit(first + i, source[i] != 0);
        }
      }
      case BYTE -> {
        for (int i = 0; i < count; i++) {
          data.setByte(first + i, (byte) source[i]);
        }
      }
      case SHORT -> {
        for (int i = 0; i < count; i++) {
          data.setShort(first + i, (short) source[i]);
        }
      }
      case INT -> {
        for (int i = 0; i < count; i++) {
          data.setInt(first + i, (int) source[i]);
        }
      }
      case LONG ->
          Platform.copyMemory(
              source,
              Platform.LONG_ARRAY_OFFSET,
              data.base(),
              data.address() + layout.dataBytes(first),
              layout.dataBytes(count));
      case SMALL_DECIMAL, LARGE_DECIMAL -> readDecimals(input, layout, data, first);
      case VARIABLE -> throw new IllegalStateException("the layout is not fixed");
    }
  }

  private void readDecimals(BlockInput input, Layout layout, Region data, long first) {
    long[] source = values;
    int count = input.rows();
    for (int i = 0; i < count; i++) {
      data.setLong(2 * (first + i), source[i]);
      data.setLong(2 * (first + i) + 1, source[i] >> 63);
    }
    if (layout == Layout.LARGE_DECIMAL) {
      input.getIntegers(source);
      for (int i = 0; i < count; i++) {
        data.setLong(2 * (first + i) + 1, source[i]);
      }
    }
  }
}
