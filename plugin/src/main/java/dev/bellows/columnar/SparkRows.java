package dev.bellows.columnar;

import dev.bellows.interop.Scala;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Converts between Spark's rows and the forms that batches hold, for values of any type. Not safe
 * for several threads.
 */
public final class SparkRows {
  private final List<DataType> carriers;
  private final UnsafeProjection copy;

  public SparkRows(List<DataType> types) {
    // Bytes that are read as text are not copied on the way.
    carriers =
        types.stream()
            .map(type -> type instanceof BinaryType ? DataTypes.StringType : type)
            .toList();
    copy = UnsafeProjection.create(carriers.toArray(DataType[]::new));
  }

  /** Each row is valid until the next is taken. */
  public scala.collection.Iterator<InternalRow> of(Batch batch) {
    return Scala.iterator(batch.forSpark(carriers).rowIterator()).<InternalRow>map(copy);
  }

  /** The same for the rows at some positions. */
  public scala.collection.Iterator<InternalRow> of(Batch batch, Iterator<Integer> positions) {
    ColumnarBatch view = batch.forSpark(carriers);
    return Scala.iterator(positions).<InternalRow>map(row -> copy.apply(view.getRow(row)));
  }

  /** Puts rows in a format from which {@link RowBatches} can take opaque values. */
  public static Iterator<InternalRow> packed(Iterator<InternalRow> rows, List<DataType> types) {
    if (types.stream().noneMatch(Types::holdsOpaque)) {
      return rows;
    }
    UnsafeProjection pack = UnsafeProjection.create(types.toArray(DataType[]::new));
    return Scala.iterator(
        Scala.iterator(rows)
            .<InternalRow>map(row -> row instanceof UnsafeRow ? row : pack.apply(row)));
  }
}
