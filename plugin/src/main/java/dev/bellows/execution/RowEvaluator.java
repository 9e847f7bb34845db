package dev.bellows.execution;

import dev.bellows.columnar.Layout;
import dev.bellows.columnar.Types;
import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.ValueType;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Computes one of Spark's expressions for each row of the engine's vectors. Not safe for several
 * threads.
 */
final class RowEvaluator {
  private final TaskContext task;
  private final Layout[] argumentLayouts;
  private final ValueType resultType;
  private final Layout resultLayout;
  private final UnsafeRowWriter input;
  private final UnsafeProjection projection;
  private final ByteBuffer wideDecimal = ByteBuffer.allocate(Layout.LARGE_DECIMAL.width());

  RowEvaluator(Expression expression, List<ValueType> argumentTypes, TaskContext task) {
    this.task = task;
    argumentLayouts = argumentTypes.stream().map(Layout::of).toArray(Layout[]::new);
    resultType = Types.of(expression.dataType());
    resultLayout = Layout.of(resultType);
    input = new UnsafeRowWriter(argumentLayouts.length);
    projection = UnsafeProjection.create(expression);
    projection.initialize(task.partitionId());
  }

  void evaluate(int rows, List<CallbackVector> arguments, CallbackVector result) {
    CallbackVector[] vectors = arguments.toArray(CallbackVector[]::new);
    for (int row = 0; row < rows; row++) {
      task.killTaskIfInterrupted();
      input.reset();
      input.zeroOutNullBytes();
      for (int field = 0; field < vectors.length; field++) {
        read(vectors[field], row, field);
      }
      write(projection.apply(input.getRow()), result, row);
    }
  }

  // An UnsafeRow keeps a short value in the low bytes of a word, and a wide decimal as the bytes of
  // an integer.
  private void read(CallbackVector vector, int row, int field) {
    if (vector.isNull(row)) {
      input.setNullAt(field);
    } else if (argumentLayouts[field] == Layout.VARIABLE) {
      input.write(field, UTF8String.fromAddress(null, vector.address(row), vector.length(row)));
    } else if (argumentLayouts[field] == Layout.LARGE_DECIMAL) {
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

  private void write(UnsafeRow value, CallbackVector result, int row) {
    if (value.isNullAt(0)) {
      result.setNull(row);
    } else if (resultLayout == Layout.VARIABLE) {
      UTF8String bytes = value.getUTF8String(0);
      if (resultType == ValueType.Simple.STRING && !bytes.isValid()) {
        throw new IllegalArgumentException("a string is not valid UTF-8");
      }
      int from = (int) (bytes.getBaseOffset() - Platform.BYTE_ARRAY_OFFSET);
      result.setBytes(row, (byte[]) bytes.getBaseObject(), from, bytes.numBytes());
    } else if (resultLayout == Layout.LARGE_DECIMAL) {
      BigInteger unscaled = new BigInteger(value.getBinary(0));
      result.setBits(row, unscaled.longValue());
      result.setUpperBits(row, unscaled.shiftRight(Long.SIZE).longValue());
    } else {
      result.setBits(row, value.getLong(0));
    }
  }
}
