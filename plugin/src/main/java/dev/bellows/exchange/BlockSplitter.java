package dev.bellows.exchange;

import dev.bellows.columnar.Batch;
import dev.bellows.columnar.Block;
import dev.bellows.columnar.BlockEncoder;
import dev.bellows.columnar.Layout;
import dev.bellows.columnar.ReadAhead;
import dev.bellows.columnar.RowBatches;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.interop.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * Packs each batch of one task into a block for each partition that gets rows from it. A batch of
 * over 16 MiB is first cut into ranges of rows, so only a single row makes a larger block. Each
 * partition's rows keep their order, and blocks share no memory with the batch.
 */
public final class BlockSplitter {
  private static final int USUAL_BATCH_ROWS = 32 << 10;

  /**
   * A larger batch leaves the processor's cache, and its buffers come from the kernel each time.
   */
  private static final int USUAL_BATCH_BYTES = 2 << 20;

  private static final int ROWS_PER_BLOCK = 1 << 10;
  private static final int MAX_BATCH_BYTES = 16 << 20;
  private static final int ASSUMED_STRING_BYTES = 32;

  private final List<ValueType> types;
  private final int partitions;
  private final Router.Assigner assigner;
  private final BlockEncoder encoder = new BlockEncoder();
  private int[] targets = new int[0];
  private int[] order = new int[0];

  public BlockSplitter(List<ValueType> types, Router router, int mapPartition) {
    this(types, router.partitions(), router.open(mapPartition));
  }

  public BlockSplitter(List<ValueType> types, int partitions, Router.Assigner assigner) {
    this.types = types;
    this.partitions = partitions;
    this.assigner = assigner;
  }

  public static List<Block> pack(Iterator<InternalRow> rows, List<ValueType> types) {
    List<Block> blocks = new ArrayList<>();
    new BlockSplitter(types, Router.SINGLE, 0).split(rows).forEachRemaining(blocks::add);
    return blocks;
  }

  /**
   * Enough rows that each partition's block is worth its overhead, within a bound on memory.
   *
   * @param inputRowBytes the size of the rows that the batch's rows are made of, or 0
   */
  public int batchRows(long inputRowBytes) {
    long rowBytes = 1 + types.stream().mapToLong(BlockSplitter::assumedBytes).sum();
    if (types.stream()
        .map(Layout::of)
        .anyMatch(layout -> layout.hasOffsets() || layout.isNested())) {
      rowBytes = Math.max(rowBytes, inputRowBytes);
    }
    long usual = Math.min(USUAL_BATCH_ROWS, USUAL_BATCH_BYTES / rowBytes);
    long wanted = Math.max(usual, (long) partitions * ROWS_PER_BLOCK);
    return (int) Math.max(1, Math.min(wanted, MAX_BATCH_BYTES / rowBytes));
  }

  private static long assumedBytes(ValueType type) {
    Layout layout = Layout.of(type);
    return (layout.hasOffsets() ? ASSUMED_STRING_BYTES : layout.width())
        + type.parts().stream().mapToLong(BlockSplitter::assumedBytes).sum();
  }

  public Iterator<Block> split(Iterator<InternalRow> rows) {
    return ReadAhead.through(rows, input -> splitAll(new RowBatches(input, types, batchRows(0))));
  }

  Iterator<Block> splitAll(Iterator<Batch> batches) {
    return Scala.iterator(
        Scala.iterator(batches).<Block>flatMap(batch -> Scala.iterator(split(batch).iterator())));
  }

  public List<Block> split(Batch batch) {
    int rows = batch.rows();
    if (targets.length < rows) {
      targets = new int[rows];
      order = new int[rows];
      Arrays.setAll(order, row -> row);
    }
    if (partitions > 1) {
      assigner.assign(batch, targets);
    }
    List<Block> blocks = new ArrayList<>();
    split(batch, 0, rows, blocks);
    return blocks;
  }

  private void split(Batch batch, int from, int to, List<Block> blocks) {
    if (to - from > 1 && batch.bytes(from, to) > MAX_BATCH_BYTES) {
      int middle = (from + to) >>> 1;
      split(batch, from, middle, blocks);
      split(batch, middle, to, blocks);
      return;
    }
    int[] ends = partitions == 1 ? new int[] {to} : sortByPartition(from, to);
    int start = from;
    for (int partition = 0; partition < partitions; partition++) {
      if (ends[partition] > start) {
        blocks.add(
            new Block(partition, encoder.encode(batch, order, start, ends[partition] - start)));
      }
      start = ends[partition];
    }
  }

  /**
   * A counting sort into the same range of {@code order}. Gives where each partition's rows end in
   * it.
   */
  private int[] sortByPartition(int from, int to) {
    int[] target = targets;
    int[] sorted = order;
    int[] next = new int[partitions + 1];
    next[0] = from;
    for (int row = from; row < to; row++) {
      next[target[row] + 1]++;
    }
    for (int partition = 1; partition < partitions; partition++) {
      next[partition] += next[partition - 1];
    }
    for (int row = from; row < to; row++) {
      sorted[next[target[row]]++] = row;
    }
    return next;
  }
}
