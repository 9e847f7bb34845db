package dev.bellows.text;

import dev.bellows.columnar.ColumnBuilder;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.StructFilters;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Drops the rows that Spark's parser would drop by the scan's filters, and no others. The filter
 * above the scan tests them again, but its other terms may fail on a row that Spark would never
 * show them. And it may keep more, since a date in October 1582 changes when it is pushed down.
 */
final class RowFilter {
  private final StructFilters filters;
  private final StructField[] fields;
  private final boolean[] isTested;
  private final GenericInternalRow row;

  RowFilter(StructFilters filters, StructType schema) {
    this.filters = filters;
    fields = schema.fields();
    isTested = new boolean[fields.length];
    Stream.of(filters.filters())
        .flatMap(filter -> Stream.of(filter.references()))
        .forEach(name -> isTested[schema.fieldIndex(name)] = true);
    row = new GenericInternalRow(fields.length);
  }

  List<Filter> pushed() {
    return List.of(filters.filters());
  }

  boolean tests(int column) {
    return isTested[column];
  }

  void startRow() {
    filters.reset();
  }

  /** For each tested column that the line has a value of, once that is the builder's last. */
  boolean drops(int column, ColumnBuilder values) {
    row.update(column, values.last(fields[column].dataType()));
    return filters.skipRow(row, column);
  }

  /** For a tested column whose text Spark cannot convert. Later columns' filters see a null. */
  void passOver(int column) {
    row.setNullAt(column);
  }
}
