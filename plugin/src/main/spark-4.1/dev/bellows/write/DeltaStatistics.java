package dev.bellows.write;

import dev.bellows.columnar.Batch;
import dev.bellows.columnar.SparkRows;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.delta.stats.DeltaJobStatisticsTracker;
import org.apache.spark.sql.delta.stats.DeltaTaskStatisticsTracker;
import org.apache.spark.sql.execution.datasources.WriteJobStatsTracker;
import org.apache.spark.sql.execution.datasources.WriteTaskStats;
import org.apache.spark.sql.execution.datasources.WriteTaskStatsTracker;
import scala.collection.immutable.Seq;

/**
 * The statistics of one task's files. Delta's own tracker makes them, with its choice of columns,
 * its truncation and its JSON. But of each batch it sees only the rows that hold a least or
 * greatest value, and the counts of the others are added to its buffer. If it computes anything
 * else, it sees every row.
 */
final class DeltaStatistics implements WriteTaskStatsTracker {
  /** A place in the tracker's buffer that counts the nulls of a field, or else all rows. */
  private record Counter(int slot, Optional<BatchField> nullsOf) {
    long count(Batch batch, int from, int to) {
      return nullsOf.map(field -> field.nulls(batch, from, to)).orElse(to - from);
    }
  }

  private final DeltaTaskStatisticsTracker deltas;
  private final List<Attribute> columns;
  private final List<Integer> places;
  private final BatchCursor cursor;
  private final SparkRows rows;
  private final List<Counter> counters = new ArrayList<>();
  private final List<BatchField> bounded = new ArrayList<>();
  private boolean needsEveryRow;

  // These rows of the cursor's batch have gone to this file, and are not counted yet.
  private String file = "";
  private int from;
  private int to;

  /**
   * Make it in the task.
   *
   * @param places in a batch of the columns that a file stores, of which the tracker has the first
   */
  @SuppressWarnings("serial") // It never leaves its task.
  static WriteJobStatsTracker inPlaceOf(
      DeltaJobStatisticsTracker deltas, List<Integer> places, BatchCursor cursor) {
    return new WriteJobStatsTracker() {
      @Override
      public WriteTaskStatsTracker newTaskInstance() {
        return new DeltaStatistics(deltas, places, cursor);
      }

      @Override
      public void processStats(Seq<WriteTaskStats> stats, long commitTime) {
        throw new UnsupportedOperationException("the driver has Delta's own tracker");
      }
    };
  }

  private DeltaStatistics(DeltaJobStatisticsTracker job, List<Integer> stored, BatchCursor cursor) {
    this.cursor = cursor;
    deltas = (DeltaTaskStatisticsTracker) job.newTaskInstance();
    columns = Scala.list(job.dataCols());
    places = stored.subList(0, columns.size());
    rows = new SparkRows(columns.stream().map(Attribute::dataType).toList());
    int slot = 0;
    for (Object aggregate : aggregatesOf(deltas)) {
      needsEveryRow |= !takeOver((DeclarativeAggregate) aggregate, slot);
      slot += ((DeclarativeAggregate) aggregate).aggBufferAttributes().size();
    }
  }

  private static List<?> aggregatesOf(DeltaTaskStatisticsTracker tracker) {
    try {
      return Scala.list((Seq<?>) FieldUtils.readField(tracker, "aggregates", true));
    } catch (IllegalAccessException e) {
      throw new LinkageError("Delta's statistics", e);
    }
  }

  private boolean takeOver(DeclarativeAggregate aggregate, int slot) {
    List<Expression> arguments = Trees.children(aggregate);
    if (arguments.size() != 1 || aggregate.aggBufferAttributes().size() != 1) {
      return false;
    }
    Expression value = arguments.get(0);
    if (aggregate instanceof Min || aggregate instanceof Max) {
      Optional<BatchField> field = BatchField.of(value, columns).filter(BatchField::hasOrder);
      field.filter(known -> !bounded.contains(known)).ifPresent(bounded::add);
      return field.isPresent();
    }
    Optional<BatchField> field = aggregate instanceof Sum ? testedForNull(value) : Optional.empty();
    boolean counts = field.isPresent() || (aggregate instanceof Count && isInteger(value, 1));
    if (counts) {
      counters.add(new Counter(slot, field));
    }
    return counts;
  }

  /** Of {@code CASE WHEN field IS NULL THEN 1 ELSE 0 END}. */
  private Optional<BatchField> testedForNull(Expression value) {
    List<Expression> parts = Trees.children(value);
    return value instanceof CaseWhen
            && parts.size() == 3
            && parts.get(0) instanceof IsNull test
            && isInteger(parts.get(1), 1)
            && isInteger(parts.get(2), 0)
        ? BatchField.of(test.child(), columns)
        : Optional.empty();
  }

  private static boolean isInteger(Expression value, int number) {
    return value instanceof Literal literal && Integer.valueOf(number).equals(literal.value());
  }

  /** The rows of a file come together, since the write's input is clustered by partition. */
  @Override
  public void newRow(String path, InternalRow keys) {
    if (from == to) {
      file = path;
      from = cursor.position();
    }
    to = cursor.position() + 1;
    if (to == cursor.batch().rows()) {
      addWaitingRows();
    }
  }

  private void addWaitingRows() {
    int first = from;
    int end = to;
    from = to;
    if (first == end) {
      return;
    }
    Batch all = cursor.batch();
    Batch batch = new Batch(all.rows(), places.stream().map(all.columns()::get).toList());
    BitSet shown = new BitSet(end);
    // With one row seen, no sum in the buffer is null.
    shown.set(first, needsEveryRow ? end : first + 1);
    if (needsEveryRow) {
      show(batch, shown);
      return;
    }
    bounded.forEach(field -> field.markExtremes(batch, first, end, shown));
    InternalRow buffer = deltas.submittedFiles().apply(file);
    long[] totals = new long[counters.size()];
    for (int i = 0; i < totals.length; i++) {
      Counter counter = counters.get(i);
      long before = buffer.isNullAt(counter.slot()) ? 0 : buffer.getLong(counter.slot());
      totals[i] = before + counter.count(batch, first, end);
    }
    show(batch, shown);
    for (int i = 0; i < totals.length; i++) {
      buffer.setLong(counters.get(i).slot(), totals[i]);
    }
  }

  private void show(Batch batch, BitSet positions) {
    Scala.iterator(rows.of(batch, positions.stream().iterator()))
        .forEachRemaining(row -> deltas.newRow(file, row));
  }

  @Override
  public void newPartition(InternalRow values) {
    deltas.newPartition(values);
  }

  @Override
  public void newFile(String path) {
    addWaitingRows();
    deltas.newFile(path);
  }

  @Override
  public void closeFile(String path) {
    addWaitingRows();
    deltas.closeFile(path);
  }

  @Override
  public WriteTaskStats getFinalStats(long commitTime) {
    addWaitingRows();
    return deltas.getFinalStats(commitTime);
  }
}
