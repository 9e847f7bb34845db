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

/** Packs each batch of one task into a block for each partition that gets rows from it. */
public final class BlockSplitter {
  private static final int MIN_BATCH_ROWS = 32 << 10;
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
    this.types = types;
    partitions = router.partitions();
    assigner = router.open(mapPartition);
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
    long rowBytes = 1;
    for (ValueType type : types) {
      Layout layout = Layout.of(type);
      rowBytes += layout == Layout.VARIABLE ? ASSUMED_STRING_BYTES : layout.width();
    }
    if (types.stream().anyMatch(type -> Layout.of(type) == Layout.VARIABLE)) {
      rowBytes = Math.max(rowBytes, inputRowBytes);
    }
    long wanted = Math.max(MIN_BATCH_ROWS, (long) partitions * ROWS_PER_BLOCK);
    return (int) Math.max(1, Math.min(wanted, MAX_BATCH_BYTES / rowBytes));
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
    int[] ends = partitions == 1 ? new int[] {rows} : sortByPartition(batch);
    List<Block> blocks = new ArrayList<>();
    int start = 0;
    for (int partition = 0; partition < partitions; partition++) {
      if (ends[partition] > start) {
        blocks.add(
            new Block(partition, encoder.encode(batch, order, start, ends[partition] - start)));
      }
      start = ends[partition];
    }
    return blocks;
  }

  /** A counting sort into {@code order}. Gives where each partition's rows end in it. */
  private int[] sortByPartition(Batch batch) {
    int rows = batch.rows();
    int[] target = targets;
    int[] sorted = order;
    assigner.assign(batch, target);
    int[] next = new int[partitions + 1];
    for (int row = 0; row < rows; row++) {
      next[target[row] + 1]++;
    }
    for (int partition = 1; partition < partitions; partition++) {
      next[partition] += next[partition - 1];
    }
    for (int row = 0; row < rows; row++) {
      sorted[next[target[row]]++] = row;
    }
    return next;
  }
}
