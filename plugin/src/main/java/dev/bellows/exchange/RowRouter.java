package dev.bellows.exchange;

import dev.bellows.interop.Scala;
import java.util.List;
import org.apache.spark.Partitioner;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Routes a row at a time with Spark's own code, for keys of any kind.
 *
 * @param keys bound to columns of these types
 * @param partitioner takes the keys as a row
 */
record RowRouter(List<DataType> types, List<Expression> keys, Partitioner partitioner)
    implements Router {

  @Override
  public int partitions() {
    return partitioner.numPartitions();
  }

  @Override
  public Assigner open(int mapPartition) {
    UnsafeProjection projection = UnsafeProjection.create(Scala.seq(keys));
    projection.initialize(mapPartition);
    return (batch, targets) -> {
      ColumnarBatch rows = batch.forSpark(types);
      for (int row = 0; row < batch.rows(); row++) {
        targets[row] = partitioner.getPartition(projection.apply(rows.getRow(row)));
      }
    };
  }

  /** For a key that is the partition's number. */
  static final class ByFirstField extends Partitioner {
    private static final long serialVersionUID = 1L;

    private final int partitions;

    ByFirstField(int partitions) {
      this.partitions = partitions;
    }

    @Override
    public int numPartitions() {
      return partitions;
    }

    @Override
    public int getPartition(Object key) {
      return ((UnsafeRow) key).getInt(0);
    }
  }
}
