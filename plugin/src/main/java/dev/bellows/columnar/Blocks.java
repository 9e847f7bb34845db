package dev.bellows.columnar;

import dev.bellows.engine.plan.ValueType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Function;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;

/** Reads blocks as batches, joining small blocks so that the cost per batch stays slight. */
public final class Blocks {
  private static final int JOINED_ROWS = 16 << 10;
  private static final long JOINED_BYTES = 4L << 20;

  private Blocks() {}

  public static Iterator<Batch> onHeap(Iterator<Block> blocks, List<ValueType> types) {
    BlockDecoder decoder = decoder(types);
    return ReadAhead.through(
        blocks,
        input ->
            joined(
                input, group -> decoder.decode(group, bytes -> Region.of(new byte[(int) bytes]))));
  }

  /** For the engine, off the heap. The taker closes each batch. */
  public static Iterator<ArrowRecordBatch> forEngine(
      Iterator<Block> blocks, List<ValueType> types, BufferAllocator allocator) {
    BlockDecoder decoder = decoder(types);
    return joined(blocks, group -> toArrow(decoder, group, allocator));
  }

  private static ArrowRecordBatch toArrow(
      BlockDecoder decoder, List<Block> blocks, BufferAllocator allocator) {
    List<ArrowBuf> buffers = new ArrayList<>();
    try {
      Batch batch =
          decoder.decode(
              blocks,
              bytes -> {
                ArrowBuf buffer = allocator.buffer(bytes);
                buffers.add(buffer.writerIndex(bytes));
                return Region.of(buffer);
              });
      List<ArrowFieldNode> nodes = new ArrayList<>();
      int validity = 0;
      for (Column column : batch.columns()) {
        int nulls =
            column.hasNulls()
                ? BitVectorHelper.getNullCount(buffers.get(validity), batch.rows())
                : 0;
        nodes.add(new ArrowFieldNode(batch.rows(), nulls));
        validity += column.layout() == Layout.VARIABLE ? 3 : 2;
      }
      return new ArrowRecordBatch(batch.rows(), nodes, List.copyOf(buffers));
    } finally {
      // The record batch holds references of its own.
      buffers.forEach(ArrowBuf::close);
    }
  }

  private static BlockDecoder decoder(List<ValueType> types) {
    return new BlockDecoder(types.stream().map(Layout::of).toList());
  }

  private static <T> Iterator<T> joined(Iterator<Block> blocks, Function<List<Block>, T> decode) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return blocks.hasNext();
      }

      @Override
      public T next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        List<Block> group = new ArrayList<>();
        long rows = 0;
        long bytes = 0;
        while (rows < JOINED_ROWS && bytes < JOINED_BYTES && blocks.hasNext()) {
          Block block = blocks.next();
          group.add(block);
          rows += block.rows();
          bytes += block.rowFormatBytes();
        }
        return decode.apply(group);
      }
    };
  }
}
