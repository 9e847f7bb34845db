package dev.bellows.text;

import com.google.common.collect.AbstractIterator;
import dev.bellows.columnar.Batch;
import dev.bellows.columnar.ColumnBuilder;
import dev.bellows.columnar.Types;
import dev.bellows.interop.Scala;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/**
 * The rows of one split as batches, in the order of its lines, whichever parser took them. An error
 * is thrown only after the rows before it have been given.
 */
final class LineBatches extends AbstractIterator<Batch> {
  static final int MOST_ROWS = 4096;

  /** A batch ends soon after this size. */
  static final long FULL_BYTES = 2 << 20;

  private static final long BYTES_BETWEEN_CHECKS = 64 << 10;

  /** After so many declined lines in a row, only one in so many is tried. */
  private static final int PATIENCE = 16;

  private final Lines lines;
  private final LineParser parser;
  private final RowFilter filter;
  private final Function1<InternalRow, UnsafeRow> pack;
  private final ColumnBuilder[] columns;
  private final ColumnBuilder[] parsed;
  private final @Nullable ColumnBuilder corruptRecords;
  private final ColumnBuilder[] partition;
  private final InternalRow partitionValues;

  /** What a row takes beyond its line, about. */
  private final long rowBytes;

  private Iterator<InternalRow> sparksRows = Collections.emptyIterator();
  private @Nullable Exception failure;
  private int rows;
  private int partitionRows;
  private long uncheckedBytes;
  private long declined;

  /** {@code pack} gives a row of the required schema the format that Spark's own scan would. */
  LineBatches(
      Lines lines,
      LineParser parser,
      Schemas schemas,
      RowFilter filter,
      Function1<InternalRow, UnsafeRow> pack,
      List<DataType> partitionTypes,
      InternalRow partitionValues) {
    this.lines = lines;
    this.parser = parser;
    this.filter = filter;
    this.pack = pack;
    this.partitionValues = partitionValues;
    columns = builders(Stream.of(schemas.required().fields()).map(StructField::dataType));
    parsed =
        Stream.of(schemas.parsed().fieldNames())
            .map(name -> columns[schemas.required().fieldIndex(name)])
            .toArray(ColumnBuilder[]::new);
    int corrupt = Arrays.mismatch(columns, parsed);
    corruptRecords = corrupt < 0 ? null : columns[corrupt];
    partition = builders(partitionTypes.stream());
    rowBytes = Long.BYTES + schemas.required().defaultSize() + batch(1, partition(1)).bytes();
  }

  private static ColumnBuilder[] builders(Stream<DataType> types) {
    return types.map(type -> new ColumnBuilder(Types.of(type))).toArray(ColumnBuilder[]::new);
  }

  @Override
  protected @Nullable Batch computeNext() {
    Stream.of(columns).forEach(ColumnBuilder::clear);
    rows = 0;
    try {
      boolean hasMore = failure == null;
      while (hasMore && !isFull()) {
        hasMore = addMore();
      }
    } catch (Exception e) { // Spark throws checked exceptions without declaring them.
      failure = e;
    }
    if (rows == 0 && failure != null) {
      Platform.throwException(failure);
    }
    return rows == 0 ? endOfData() : batch();
  }

  private boolean isFull() {
    if (uncheckedBytes < BYTES_BETWEEN_CHECKS) {
      return rows == MOST_ROWS;
    }
    uncheckedBytes = 0;
    // A filter may keep a batch from ever filling.
    TaskContext task = TaskContext.get();
    if (task != null) {
      task.killTaskIfInterrupted();
    }
    return rows == MOST_ROWS || (rows > 0 && batch().bytes() >= FULL_BYTES);
  }

  /** Adds at most one row. False at the end of the split. */
  private boolean addMore() {
    if (sparksRows.hasNext()) {
      addSparksRow();
      return true;
    } else if (!lines.advance()) {
      return false;
    }
    uncheckedBytes += rowBytes + lines.to - lines.from;
    boolean isWorthTrying = declined < PATIENCE || declined % PATIENCE == 0;
    if (!isWorthTrying || !parser.parse(lines.bytes, lines.from, lines.to, parsed, rows)) {
      declined++;
      takeBackRow();
      sparksRows = Scala.iterator(parser.parseWithSpark(lines.bytes, lines.from, lines.to));
      return true;
    }
    declined = 0;
    if (filter.dropsLastRow(parsed)) {
      takeBackRow();
      return true;
    } else if (corruptRecords != null) {
      corruptRecords.setNull(rows);
    }
    rows++;
    return true;
  }

  private void addSparksRow() {
    UnsafeRow row = pack.apply(sparksRows.next());
    for (int i = 0; i < columns.length; i++) {
      columns[i].add(row, i);
    }
    uncheckedBytes += rowBytes + row.getSizeInBytes();
    rows++;
  }

  private void takeBackRow() {
    for (ColumnBuilder column : parsed) {
      column.truncate(rows);
    }
  }

  private Batch batch() {
    return batch(rows, Stream.concat(Stream.of(columns), partition(rows)));
  }

  private static Batch batch(int rows, Stream<ColumnBuilder> columns) {
    return new Batch(rows, columns.map(ColumnBuilder::column).toList());
  }

  /** These columns serve all batches, and only grow. */
  private Stream<ColumnBuilder> partition(int leastRows) {
    for (; partitionRows < leastRows; partitionRows++) {
      for (int i = 0; i < partition.length; i++) {
        partition[i].add(partitionValues, i);
      }
    }
    return Stream.of(partition);
  }
}
