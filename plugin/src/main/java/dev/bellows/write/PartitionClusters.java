package dev.bellows.write;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import dev.bellows.columnar.Batch;
import dev.bellows.columnar.Block;
import dev.bellows.columnar.BlockBuffer;
import dev.bellows.columnar.Blocks;
import dev.bellows.columnar.Types;
import dev.bellows.exchange.BlockSplitter;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;
import org.jspecify.annotations.Nullable;

/**
 * Brings the rows of each partition folder together, in their order, so that a task writes one file
 * at a time. Unlike the sort that Spark plans for this, it only packs and unpacks each row once, or
 * again for each sixteenfold of folders past the first few dozen. Rows wait in buffers that spill.
 */
final class PartitionClusters extends AbstractIterator<Batch> {
  /** So many keys get a buffer each. */
  private static final int OWN_BUFFERS = 32;

  /** The other keys share these, whose rows are clustered again. */
  private static final int SHARED_BUFFERS = 16;

  private final Iterator<Batch> input;
  private final List<Integer> keyColumns;
  private final List<DataType> types;
  private final int pass;
  private final KeyRows keys;
  private final Map<InternalRow, Integer> bufferOfKey = new HashMap<>();
  private final Map<Integer, BlockBuffer> buffers = new TreeMap<>();
  private final BlockSplitter splitter;
  private int[] targets = {};
  private @Nullable Iterator<Batch> buffered;

  private PartitionClusters(
      Iterator<Batch> input, List<Integer> keyColumns, List<DataType> types, int pass) {
    this.input = input;
    this.keyColumns = keyColumns;
    this.types = types;
    this.pass = pass;
    keys = new KeyRows(keyColumns, types::get);
    splitter = new BlockSplitter(Types.of(types), OWN_BUFFERS + SHARED_BUFFERS, this::copyTargets);
  }

  /** Each batch, given or taken, is valid until its iterator is next called. */
  static Iterator<Batch> of(Iterator<Batch> input, List<Integer> keyColumns, List<DataType> types) {
    return new PartitionClusters(input, keyColumns, types, 0);
  }

  @Override
  protected @Nullable Batch computeNext() {
    while (buffered == null && input.hasNext()) {
      Batch batch = input.next();
      assign(batch);
      if (bufferOfKey.size() <= 1) {
        // Rows stream until a second key appears. The first key's buffer is then read first.
        return batch;
      }
      for (Block block : splitter.split(batch)) {
        buffers
            .computeIfAbsent(block.partition(), any -> BlockBuffer.of(TaskContext.get()))
            .add(block);
      }
    }
    if (buffered == null) {
      buffered = Iterators.concat(Iterators.transform(buffers.keySet().iterator(), this::drain));
    }
    return buffered.hasNext() ? buffered.next() : endOfData();
  }

  private void assign(Batch batch) {
    if (targets.length < batch.rows()) {
      targets = new int[batch.rows()];
    }
    int target = 0;
    for (int row = 0; row < batch.rows(); row++) {
      if (keys.moveTo(batch, row)) {
        target = bufferOf(keys.row());
      }
      targets[row] = target;
    }
  }

  private int bufferOf(InternalRow key) {
    Integer own = bufferOfKey.get(key);
    if (own != null) {
      return own;
    } else if (bufferOfKey.size() < OWN_BUFFERS) {
      bufferOfKey.put(key.copy(), bufferOfKey.size());
      return bufferOfKey.size() - 1;
    }
    return OWN_BUFFERS
        + Math.floorMod(Murmur3_x86_32.hashInt(key.hashCode(), pass), SHARED_BUFFERS);
  }

  private void copyTargets(Batch batch, int[] into) {
    System.arraycopy(targets, 0, into, 0, batch.rows());
  }

  private Iterator<Batch> drain(int number) {
    Iterator<Batch> rows =
        Blocks.onHeap(Objects.requireNonNull(buffers.get(number)).drain(), Types.of(types));
    return number < OWN_BUFFERS ? rows : new PartitionClusters(rows, keyColumns, types, pass + 1);
  }
}
