package dev.bellows.engine.plan;

import java.util.List;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;

/** The rows behind one read of a plan. */
public sealed interface Input {
  long rows();

  /** About how large a row is in memory, where the rows are longest. */
  long rowBytes();

  /**
   * Arrow batches. The engine closes each batch that it takes, and may start over once.
   *
   * @param types the columns of every batch
   */
  record Batches(
      List<ValueType> types, Iterable<ArrowRecordBatch> batches, long rows, long rowBytes)
      implements Input {
    /** The rows of an input that is read from its source as the engine pulls it. */
    public static final long MANY_ROWS = 1L << 40;
  }

  /** Parts of local Parquet files, read in this order. */
  record Parquet(List<ParquetSplit> splits, long rowBytes) implements Input {
    @Override
    public long rows() {
      return splits.stream().mapToLong(ParquetSplit::rows).sum();
    }
  }
}
