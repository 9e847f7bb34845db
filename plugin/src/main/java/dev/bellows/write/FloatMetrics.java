package dev.bellows.write;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.DoubleFieldMetrics;
import org.apache.iceberg.FieldMetrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Iceberg counts NaNs and leaves them out of its bounds, which a Parquet footer does not. */
final class FloatMetrics {
  /**
   * @param parent gives the struct that holds it, or null
   */
  private record Column(
      NestedField field,
      UnaryOperator<@Nullable InternalRow> parent,
      int position,
      DoubleFieldMetrics.Builder values) {
    boolean isSingle() {
      return field.type().typeId() == TypeID.FLOAT;
    }

    @Nullable Object bound(@Nullable Double value) {
      return value != null && isSingle() ? (Object) value.floatValue() : value;
    }
  }

  private final List<Column> columns = new ArrayList<>();
  private long rows;

  FloatMetrics(Schema schema) {
    find(schema.columns(), row -> row);
  }

  void add(InternalRow row) {
    rows++;
    for (Column column : columns) {
      InternalRow parent = column.parent().apply(row);
      int position = column.position();
      if (parent != null && !parent.isNullAt(position)) {
        column
            .values()
            .addValue(column.isSingle() ? parent.getFloat(position) : parent.getDouble(position));
      }
    }
  }

  Stream<FieldMetrics<?>> results() {
    return columns.stream()
        .map(
            column -> {
              DoubleFieldMetrics seen = column.values().build();
              return new FieldMetrics<>(
                  column.field().fieldId(),
                  rows,
                  rows - seen.valueCount(),
                  seen.nanValueCount(),
                  column.bound(seen.lowerBound()),
                  column.bound(seen.upperBound()));
            });
  }

  /** Lists and maps have no metrics. */
  private void find(List<NestedField> fields, UnaryOperator<@Nullable InternalRow> parent) {
    for (int i = 0; i < fields.size(); i++) {
      int position = i;
      NestedField field = fields.get(i);
      Type type = field.type();
      if (type.typeId() == TypeID.FLOAT || type.typeId() == TypeID.DOUBLE) {
        columns.add(
            new Column(field, parent, position, new DoubleFieldMetrics.Builder(field.fieldId())));
      } else if (type.isStructType()) {
        List<NestedField> inner = type.asStructType().fields();
        int width = inner.size();
        find(
            inner,
            row -> {
              InternalRow outer = parent.apply(row);
              return outer == null || outer.isNullAt(position)
                  ? null
                  : outer.getStruct(position, width);
            });
      }
    }
  }
}
