package dev.bellows.callback;

import dev.bellows.columnar.Types;
import dev.bellows.engine.CallbackVector;
import dev.bellows.interop.Trees;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Runs Spark's generated code, a row at a time. */
final class RowEvaluator implements Evaluator {
  private final CallSite site;
  private final Function<InternalRow, UnsafeRow> function;
  private final boolean readsInPlace;
  private @Nullable UnsafeProjection pack;

  RowEvaluator(Expression expression, CallSite site) {
    this.site = site;
    readsInPlace =
        Trees.nodes(expression).stream()
            .allMatch(part -> !(part instanceof BoundReference) || Types.isPlain(part.dataType()));
    function = RowFunction.of(expression, site.partition());
  }

  @Override
  public void evaluate(int rows, List<CallbackVector> arguments, CallbackVector result) {
    long start = System.nanoTime();
    IntConsumer step = over(rows, arguments, result);
    for (int row = 0; row < rows; row++) {
      step.accept(row);
    }
    site.counts().addSparks(rows, System.nanoTime() - start);
  }

  /** What computes one row of these vectors. */
  IntConsumer over(int rows, List<CallbackVector> arguments, CallbackVector result) {
    IntFunction<InternalRow> input = rowsOf(arguments, rows);
    OpenResult output = new OpenResult(result);
    return row -> {
      site.checkKilled().run();
      output.write(function.apply(input.apply(row)), 0, row);
    };
  }

  /**
   * Spark's views of columns lack some types, and its interpreted code is not right on their nested
   * values. So those are copied to an {@code UnsafeRow}.
   */
  private IntFunction<InternalRow> rowsOf(List<CallbackVector> arguments, int rows) {
    ColumnVector[] columns = arguments.stream().map(OpenColumn::new).toArray(ColumnVector[]::new);
    ColumnarBatch batch = new ColumnarBatch(columns, rows);
    if (readsInPlace) {
      return batch::getRow;
    }
    if (pack == null) {
      pack =
          UnsafeProjection.create(
              Stream.of(columns).map(ColumnVector::dataType).toArray(DataType[]::new));
    }
    UnsafeProjection projection = pack;
    return row -> projection.apply(batch.getRow(row));
  }
}
