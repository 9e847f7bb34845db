package dev.bellows.columnar;

import dev.bellows.engine.plan.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Some rows as columns in Arrow's layout. */
public record Batch(int rows, List<Column> columns) {
  /** A view of the first columns of an Arrow batch, valid as long as they are. */
  public static Batch of(VectorSchemaRoot root, List<ValueType> types) {
    List<Column> columns = new ArrayList<>();
    for (ValueType type : types) {
      FieldVector vector = root.getVector(columns.size());
      Layout layout = Layout.of(type);
      columns.add(
          new Column(
              layout,
              vector.getNullCount() > 0,
              Region.of(vector.getValidityBuffer()),
              layout == Layout.VARIABLE ? Region.of(vector.getOffsetBuffer()) : Region.NONE,
              Region.of(vector.getDataBuffer())));
    }
    return new Batch(root.getRowCount(), columns);
  }

  /** A view for Spark's operators. Nothing is copied. */
  public ColumnarBatch forSpark(List<DataType> types) {
    return new ColumnarBatch(
        IntStream.range(0, types.size())
            .mapToObj(i -> new SparkColumn(types.get(i), columns.get(i), rows))
            .toArray(ColumnVector[]::new),
        rows);
  }
}
