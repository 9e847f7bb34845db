package dev.bellows.callback;

import dev.bellows.columnar.Layout;
import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.ValueType;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Runs Spark's generated code, a row at a time. */
final class RowEvaluator implements Evaluator {
  private final CallSite site;
  private final Function<InternalRow, UnsafeRow> function;
  private final ByteBuffer wideDecimal = ByteBuffer.allocate(Layout.LARGE_DECIMAL.width());
  private @Nullable UnsafeProjection pack;

  RowEvaluator(Expression expression, CallSite site) {
    this.site = site;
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
    IntFunction<InternalRow> input =
        arguments.stream().anyMatch(vector -> vector.type() instanceof ValueType.Nested)
            ? nestedRowsOf(arguments, rows)
            : flatRowsOf(arguments);
    OpenResult output = new OpenResult(result);
    return row -> {
      site.checkKilled().run();
      output.write(function.apply(input.apply(row)), 0, row);
    };
  }

  /** Spark's interpreted code is right on {@code UnsafeRow}s, and not on its views of columns. */
  private IntFunction<InternalRow> nestedRowsOf(List<CallbackVector> arguments, int rows) {
    ColumnVector[] columns = arguments.stream().map(OpenColumn::new).toArray(ColumnVector[]::new);
    if (pack == null) {
      pack =
          UnsafeProjection.create(
              Stream.of(columns).map(ColumnVector::dataType).toArray(DataType[]::new));
    }
    UnsafeProjection projection = pack;
    ColumnarBatch batch = new ColumnarBatch(columns, rows);
    return row -> projection.apply(batch.getRow(row));
  }

  private IntFunction<InternalRow> flatRowsOf(List<CallbackVector> arguments) {
    CallbackVector[] vectors = arguments.toArray(CallbackVector[]::new);
    Layout[] layouts =
        arguments.stream().map(vector -> Layout.of(vector.type())).toArray(Layout[]::new);
    UnsafeRowWriter input = new UnsafeRowWriter(vectors.length);
    return row -> {
      input.reset();
      input.zeroOutNullBytes();
      for (int field = 0; field < vectors.length; field++) {
        read(vectors[field], layouts[field], row, input, field);
      }
      return input.getRow();
    };
  }

  // An UnsafeRow keeps a short value in the low bytes of a word, and a wide decimal as the bytes of
  // an integer.
  private void read(
      CallbackVector vector, Layout layout, int row, UnsafeRowWriter input, int field) {
    if (vector.isNull(row)) {
      input.setNullAt(field);
    } else if (layout == Layout.VARIABLE) {
      input.write(field, UTF8String.fromAddress(null, vector.address(row), vector.length(row)));
    } else if (layout == Layout.LARGE_DECIMAL) {
      input.write(
          field,
          wideDecimal
              .putLong(0, vector.upperBits(row))
              .putLong(Long.BYTES, vector.bits(row))
              .array());
    } else {
      input.write(field, vector.bits(row));
    }
  }
}
