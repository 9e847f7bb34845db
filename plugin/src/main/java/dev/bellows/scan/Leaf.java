package dev.bellows.scan;

import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A primitive column that the engine reads.
 *
 * @param position among the leaves of the file's schema
 * @param wanted null if it is read only because it shares a list or map with a wanted one
 */
record Leaf(int position, ColumnDescriptor column, @Nullable DataType wanted) {
  PrimitiveType type() {
    return column.getPrimitiveType();
  }

  List<String> names() {
    return List.of(column.getPath());
  }
}
