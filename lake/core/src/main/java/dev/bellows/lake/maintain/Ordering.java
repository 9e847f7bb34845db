package dev.bellows.lake.maintain;

import dev.bellows.lake.decode.Row;
import java.util.Comparator;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortKey;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Comparators;

/** An order of rows, by a key that is computed once for each. */
record Ordering<K>(Function<Record, K> key, Comparator<K> comparator) {
  static Ordering<StructLike> by(SortOrder order, Schema columns) {
    return new Ordering<>(
        keys(order, columns),
        IntStream.range(0, order.fields().size())
            .mapToObj(i -> byTerm(i, order.fields().get(i), columns))
            .reduce(Comparator::thenComparing)
            .orElseThrow());
  }

  private static Comparator<StructLike> byTerm(int position, SortField field, Schema columns) {
    Comparator<Object> ascending = ascending(field, columns);
    Comparator<Object> directed =
        field.direction() == SortDirection.DESC ? ascending.reversed() : ascending;
    return Comparator.comparing(
        key -> key.get(position, Object.class),
        field.nullOrder() == NullOrder.NULLS_FIRST
            ? Comparator.nullsFirst(directed)
            : Comparator.nullsLast(directed));
  }

  static Comparator<Object> ascending(SortField field, Schema columns) {
    return Comparators.forType(
        field.transform().getResultType(columns.findType(field.sourceId())).asPrimitiveType());
  }

  /** The values of the order's terms, in Iceberg's internal form. */
  static Function<Record, StructLike> keys(SortOrder order, Schema columns) {
    InternalRecordWrapper internal = new InternalRecordWrapper(columns.asStruct());
    SortKey key = new SortKey(columns, order);
    return row -> {
      key.wrap(internal.wrap(row));
      Row copy = new Row(key.size());
      for (int i = 0; i < key.size(); i++) {
        copy.set(i, key.get(i, Object.class));
      }
      return copy;
    };
  }
}
