package dev.bellows.exchange;

import dev.bellows.columnar.Batch;
import dev.bellows.columnar.SparkRows;
import dev.bellows.columnar.Types;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.Partitioner;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;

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
    Function<Batch, Iterator<InternalRow>> rowsOf = reader();
    return (batch, targets) -> {
      Iterator<InternalRow> rows = rowsOf.apply(batch);
      for (int row = 0; row < batch.rows(); row++) {
        targets[row] = partitioner.getPartition(projection.apply(rows.next()));
      }
    };
  }

  /** Plain keys are read in place, and others need a copy of the row. */
  private Function<Batch, Iterator<InternalRow>> reader() {
    if (keys.stream()
        .flatMap(key -> Trees.nodes(key).stream())
        .allMatch(part -> Types.isPlain(part.dataType()))) {
      return batch -> batch.forSpark(types).rowIterator();
    }
    SparkRows copies = new SparkRows(types);
    return batch -> Scala.iterator(copies.of(batch));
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
