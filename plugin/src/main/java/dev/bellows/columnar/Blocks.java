package dev.bellows.columnar;

import dev.bellows.engine.plan.ValueType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;

/** Reads blocks as batches, joining small blocks so that the cost per batch stays slight. */
public final class Blocks {
  private static final int JOINED_ROWS = 16 << 10;
  private static final long JOINED_BYTES = 4L << 20;

  private Blocks() {}

  /**
   * Each batch has memory of its own, and may be kept. It joins blocks up to about 4 MiB, and never
   * cuts one. An error of the input is thrown after the rows before it.
   */
  public static Iterator<Batch> onHeap(Iterator<Block> blocks, List<ValueType> types) {
    BlockDecoder decoder = new BlockDecoder(types);
    return ReadAhead.through(
        blocks,
        input ->
            joined(
                input,
                group ->
                    decoder.decode(group, bytes -> Region.of(new byte[Math.toIntExact(bytes)]))));
  }

  /** One block as a batch with memory of its own. */
  public static Batch onHeap(Block block, List<ValueType> types) {
    return onHeap(List.of(block).iterator(), types).next();
  }

  /** For the engine, off the heap. The taker closes each batch. */
  public static Iterator<ArrowRecordBatch> forEngine(
      Iterator<Block> blocks, List<ValueType> types, BufferAllocator allocator) {
    BlockDecoder decoder = new BlockDecoder(types);
    return joined(
        blocks,
        group -> ArrowColumns.recordBatch(allocator, memory -> decoder.decode(group, memory)));
  }

  /** All of these blocks as one batch off the heap, which the caller closes. */
  public static ArrowRecordBatch toArrow(
      List<Block> blocks, List<ValueType> types, BufferAllocator allocator) {
    return ArrowColumns.recordBatch(
        allocator, memory -> new BlockDecoder(types).decode(blocks, memory));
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
