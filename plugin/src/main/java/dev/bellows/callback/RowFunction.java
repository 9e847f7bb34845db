package dev.bellows.callback;

import dev.bellows.interop.GeneratorShim;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Generator;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;

/**
 * Runs an expression or a generator over one row of arguments. Each result is the only field of a
 * row, valid until the next.
 */
final class RowFunction {
  /** The rows that one row generates are held on the heap, where Spark would pass them on. */
  private static final long MAX_GENERATED_BYTES = 32L << 20;

  private RowFunction() {}

  static Function<InternalRow, UnsafeRow> of(Expression expression, int partition) {
    if (expression instanceof Generator generator) {
      return generating(generator);
    }
    UnsafeProjection projection = UnsafeProjection.create(expression);
    projection.initialize(partition);
    return projection::apply;
  }

  /** Gives an array of the rows that it generates. */
  private static Function<InternalRow, UnsafeRow> generating(Generator generator) {
    UnsafeProjection packRow = UnsafeProjection.create(generator.elementSchema());
    Function<Object, UnsafeRow> pack = packing(generator.dataType());
    return arguments -> {
      List<Object> rows = new ArrayList<>();
      long bytes = 0;
      for (var generated = GeneratorShim.generate(generator, arguments); generated.hasNext(); ) {
        UnsafeRow row = packRow.apply(generated.next()).copy();
        bytes += row.getSizeInBytes();
        if (bytes > MAX_GENERATED_BYTES) {
          throw new IllegalStateException(
              "the rows that one row generates are over " + (MAX_GENERATED_BYTES >> 20) + " MiB");
        }
        rows.add(row);
      }
      return pack.apply(new GenericArrayData(rows.toArray()));
    };
  }

  private static Function<Object, UnsafeRow> packing(DataType type) {
    UnsafeProjection projection = UnsafeProjection.create(new DataType[] {type});
    return value -> projection.apply(new GenericInternalRow(new Object[] {value}));
  }
}
