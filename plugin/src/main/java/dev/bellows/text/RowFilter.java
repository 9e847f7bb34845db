package dev.bellows.text;

import dev.bellows.columnar.ColumnBuilder;
import dev.bellows.interop.Scala;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.OrderedFilters;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Drops the rows that Spark's parser would drop by the scan's filters. The filter above the scan
 * tests them again, but its other terms may fail on a row that Spark would never show them.
 */
final class RowFilter {
  private final OrderedFilters filters;
  private final StructField[] fields;
  private final int[] tested;
  private final GenericInternalRow row;

  RowFilter(List<Filter> pushed, StructType schema) {
    filters = new OrderedFilters(Scala.seq(pushed), schema);
    fields = schema.fields();
    List<String> names = pushed.stream().flatMap(filter -> Stream.of(filter.references())).toList();
    tested =
        IntStream.range(0, fields.length).filter(i -> names.contains(fields[i].name())).toArray();
    row = new GenericInternalRow(fields.length);
  }

  boolean dropsLastRow(ColumnBuilder[] columns) {
    for (int column : tested) {
      row.update(column, columns[column].last(fields[column].dataType()));
      if (filters.skipRow(row, column)) {
        return true;
      }
    }
    return false;
  }
}
