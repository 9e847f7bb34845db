package dev.bellows.task;

import com.google.common.math.LongMath;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import java.io.Serializable;
import org.apache.spark.sql.catalyst.expressions.ArrayRepeat;
import org.apache.spark.sql.catalyst.expressions.BinaryPad;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Sequence;
import org.apache.spark.sql.catalyst.expressions.StringLPad;
import org.apache.spark.sql.catalyst.expressions.StringRPad;
import org.apache.spark.sql.catalyst.expressions.StringRepeat;
import org.apache.spark.sql.catalyst.expressions.StringSpace;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Collect;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * How much longer than its input rows a fragment's functions may make its output rows. The engine
 * is told the number of rows in a batch before it starts, so their size must be foreseen.
 *
 * @param factor what {@code repeat} and its kin multiply a row's size by
 * @param addedBytes what padding and long literals add to it
 */
public record ValueGrowth(double factor, long addedBytes) implements Serializable {
  /** Stands for a value of unknown length. It leaves a batch about one of the engine's vectors. */
  private static final long UNKNOWN_BYTES = 8 << 10;

  private static final ValueGrowth NONE = new ValueGrowth(1, 0);
  private static final ValueGrowth UNKNOWN = new ValueGrowth(1, UNKNOWN_BYTES);

  /** A user's function seldom makes long values, and a shuffle of small batches is slow. */
  private static final ValueGrowth SHUFFLED_CALL = new ValueGrowth(1, 512);

  static ValueGrowth of(SparkPlan operators, boolean isShuffled) {
    ValueGrowth userCall = isShuffled ? SHUFFLED_CALL : UNKNOWN;
    return Trees.nodes(operators).stream()
        .filter(
            node ->
                node instanceof ProjectExec
                    || node instanceof BaseAggregateExec
                    || node instanceof WindowExec)
        .flatMap(operator -> Scala.list(operator.expressions()).stream())
        .map(value -> of(value, userCall))
        .reduce(NONE, ValueGrowth::beside);
  }

  long rowBytes(long inputRowBytes) {
    return (long) (inputRowBytes * factor + addedBytes);
  }

  private static ValueGrowth of(Expression value, ValueGrowth userCall) {
    if (UnsafeRow.isMutable(value.dataType())) {
      return NONE;
    }
    if (value instanceof WindowExpression window) {
      return Trees.any(window.windowFunction(), Collect.class::isInstance) ? UNKNOWN : NONE;
    }
    ValueGrowth arguments =
        Scala.list(value.children()).stream()
            .map(argument -> of(argument, userCall))
            .reduce(NONE, ValueGrowth::beside);
    if (value instanceof StringRepeat || value instanceof ArrayRepeat) {
      return value.children().last() instanceof Literal times && times.value() instanceof Integer n
          ? arguments.times(Math.max(1, n))
          : arguments.beside(UNKNOWN);
    }
    if (value instanceof StringLPad || value instanceof StringRPad || value instanceof BinaryPad) {
      return arguments.beside(ofLength(value.children().apply(1)));
    }
    if (value instanceof StringSpace space) {
      return ofLength(space.child());
    }
    if (value instanceof Literal literal) {
      return new ValueGrowth(1, bytes(literal));
    }
    if (value instanceof UserDefinedExpression) {
      return arguments.beside(userCall);
    }
    return value instanceof Sequence ? arguments.beside(UNKNOWN) : arguments;
  }

  private static ValueGrowth ofLength(Expression length) {
    return length instanceof Literal literal && literal.value() instanceof Integer bytes
        ? new ValueGrowth(1, Math.max(0, bytes))
        : UNKNOWN;
  }

  private static long bytes(Literal literal) {
    if (literal.value() instanceof UTF8String text) {
      return text.numBytes();
    }
    if (literal.value() instanceof ArrayData array) {
      return (long) array.numElements() * Long.BYTES;
    }
    return literal.value() instanceof byte[] binary ? binary.length : 0;
  }

  private ValueGrowth beside(ValueGrowth other) {
    return new ValueGrowth(
        factor + other.factor - 1, LongMath.saturatedAdd(addedBytes, other.addedBytes));
  }

  private ValueGrowth times(int count) {
    return new ValueGrowth(factor * count, LongMath.saturatedMultiply(addedBytes, count));
  }
}
