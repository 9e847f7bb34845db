package dev.bellows.lake.write;

import dev.bellows.lake.decode.Row;
import dev.bellows.pages.ColumnChunk;
import java.util.Iterator;
import java.util.List;
import org.apache.iceberg.Schema;

/** Spreads rows over the stored columns. A run of nulls is only counted until it ends. */
final class RowShredder {
  private final Shredder[] columns;
  private final long[] nulls;

  RowShredder(Schema schema, List<ColumnChunk> chunks) {
    Iterator<ColumnChunk> rest = chunks.iterator();
    columns =
        schema.columns().stream()
            .map(column -> new Shredder(column.type(), column.isOptional() ? 1 : 0, 0, rest))
            .toArray(Shredder[]::new);
    nulls = new long[columns.length];
  }

  void write(Row row) {
    for (int i = 0; i < columns.length; i++) {
      Object value = row.get(i);
      if (value == null) {
        nulls[i]++;
      } else {
        flush(i);
        columns[i].write(value, 0);
      }
    }
  }

  /** Call it after the last row. */
  void flush() {
    for (int i = 0; i < columns.length; i++) {
      flush(i);
    }
  }

  private void flush(int column) {
    if (nulls[column] > 0) {
      columns[column].writeNullRows(nulls[column]);
      nulls[column] = 0;
    }
  }
}
