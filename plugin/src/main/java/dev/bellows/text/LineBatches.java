package dev.bellows.text;

import com.google.common.collect.AbstractIterator;
import dev.bellows.columnar.Batch;
import dev.bellows.columnar.ColumnBuilder;
import dev.bellows.columnar.Types;
import dev.bellows.interop.Scala;
import dev.bellows.text.LineParser.Verdict;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one split as batches, in the order of its lines, whichever parser took them. An error
 * is thrown only after the rows before it have been given. Only a killed task gets an empty batch.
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
  private final ColumnBuilder[] columns;
  private final ColumnBuilder[] parsed;
  private final @Nullable ColumnBuilder corruptRecords;
  private final ColumnBuilder[] partition;
  private final InternalRow partitionValues;

  /** What a row takes beyond its line, about. */
  private final long rowBytes;

  private Iterator<InternalRow> sparksRows = Collections.emptyIterator();
  private @Nullable Throwable failure;
  private int rows;
  private int partitionRows;
  private long uncheckedBytes;
  private long declined;

  LineBatches(
      Lines lines,
      LineParser parser,
      Schemas schemas,
      List<DataType> partitionTypes,
      InternalRow partitionValues) {
    this.lines = lines;
    this.parser = parser;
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
    boolean hasMore = failure == null;
    try {
      while (hasMore && !isFull()) {
        hasMore = addMore();
      }
    } catch (Exception | AssertionError e) {
      // Spark throws checked exceptions undeclared, and its JSON filters assert that no field
      // repeats.
      failure = e;
    }
    if (rows == 0 && failure != null) {
      Platform.throwException(failure);
    }
    return rows == 0 && !hasMore ? endOfData() : batch();
  }

  private boolean isFull() {
    if (uncheckedBytes < BYTES_BETWEEN_CHECKS) {
      return rows == MOST_ROWS;
    }
    uncheckedBytes = 0;
    // A filter may keep a batch from ever filling. Spark's scan sees the kill after this batch,
    // and would take an exception from here for a corrupt file.
    TaskContext task = TaskContext.get();
    return rows == MOST_ROWS
        || (task != null && task.isInterrupted())
        || (rows > 0 && batch().bytes() >= FULL_BYTES);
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
    Verdict verdict =
        isWorthTrying
            ? parser.parse(lines.bytes, lines.from, lines.to, parsed, rows)
            : Verdict.DECLINED;
    if (verdict == Verdict.DECLINED) {
      declined++;
      takeBackRow();
      sparksRows = Scala.iterator(parser.parseWithSpark(lines.bytes, lines.from, lines.to));
      return true;
    }
    declined = 0;
    if (verdict == Verdict.NO_ROW) {
      takeBackRow();
      return true;
    } else if (corruptRecords != null) {
      corruptRecords.setNull(rows);
    }
    rows++;
    return true;
  }

  private void addSparksRow() {
    InternalRow row = sparksRows.next();
    for (int i = 0; i < columns.length; i++) {
      uncheckedBytes += columns[i].add(row, i);
    }
    uncheckedBytes += rowBytes;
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
