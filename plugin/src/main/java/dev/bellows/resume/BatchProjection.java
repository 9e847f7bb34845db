package dev.bellows.resume;

import com.google.common.collect.Iterators;
import dev.bellows.columnar.Batch;
import dev.bellows.columnar.Column;
import dev.bellows.columnar.RowBatches;
import dev.bellows.columnar.SparkRows;
import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.interop.Columns;
import dev.bellows.interop.Scala;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;

/**
 * A projection of one partition's batches. Columns that it only passes on are not copied. Spark's
 * own code computes the others, a row at a time and in order, so seeded functions give Spark's
 * values.
 */
public final class BatchProjection {
  /** For each result, its place among the input's columns followed by the computed ones. */
  private final List<Integer> results = new ArrayList<>();

  private final List<Integer> arguments = new ArrayList<>();
  private final List<ValueType> inputTypes;
  private final List<ValueType> computedTypes;
  private final SparkRows argumentRows;
  private final UnsafeProjection compute;

  public BatchProjection(List<Expression> columns, List<Attribute> input, int partition) {
    List<ExprId> ids = input.stream().map(Attribute::exprId).toList();
    List<Expression> computed = new ArrayList<>();
    for (Expression column : columns) {
      if (Columns.withoutAlias(column) instanceof Attribute passed) {
        results.add(ids.indexOf(passed.exprId()));
      } else {
        results.add(input.size() + computed.size());
        computed.add(column);
      }
    }
    List<Attribute> read = new ArrayList<>();
    for (int i = 0; i < input.size(); i++) {
      Attribute column = input.get(i);
      if (computed.stream().anyMatch(value -> value.references().contains(column))) {
        arguments.add(i);
        read.add(column);
      }
    }
    inputTypes = input.stream().map(column -> Types.of(column.dataType())).toList();
    computedTypes = computed.stream().map(value -> Types.of(value.dataType())).toList();
    argumentRows = new SparkRows(read.stream().map(Attribute::dataType).toList());
    compute = UnsafeProjection.create(Scala.seq(computed), Scala.seq(read));
    compute.initialize(partition);
  }

  /** A batch is cut into several if the computed values are large. */
  public Iterator<Batch> apply(Iterator<Batch> batches) {
    return Iterators.concat(Iterators.transform(batches, this::project));
  }

  private Iterator<Batch> project(Batch batch) {
    if (computedTypes.isEmpty()) {
      return List.of(pick(results, batch)).iterator();
    }
    Iterator<InternalRow> rows =
        Scala.iterator(argumentRows.of(pick(arguments, batch)).<InternalRow>map(compute));
    BatchZip zip =
        new BatchZip(
            new RowRanges(List.of(batch).iterator(), inputTypes),
            new RowRanges(new RowBatches(rows, computedTypes, batch.rows()), computedTypes));
    return Iterators.transform(zip, both -> pick(results, both));
  }

  private static Batch pick(List<Integer> columns, Batch batch) {
    return new Batch(batch.rows(), columns.stream().<Column>map(batch.columns()::get).toList());
  }
}
