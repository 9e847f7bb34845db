package dev.bellows.task;

import dev.bellows.columnar.Types;
import dev.bellows.interop.Scala;
import dev.bellows.translate.Operators;
import dev.bellows.translate.OrderSensitivity;
import dev.bellows.translate.RowOrder;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.window.WindowExec;

/**
 * How the result of a fragment that ran on all cores is spread over partitions. Its threads give
 * rows in any order, and a result that is lost is computed again for the readers that are not done.
 */
public interface Spread extends Serializable {
  /** By a hash of these columns. */
  record Hashed(List<Integer> columns) implements Spread {}

  /** In consecutive runs, which end only where the value of these columns changes. */
  record Sorted(List<Integer> keys) implements Spread {}

  /** In consecutive runs, whose rows would be others in a second run. */
  record Unrepeatable() implements Spread {}

  /** More columns would hardly spread the rows better. */
  int MAX_HASHED_COLUMNS = 6;

  static Spread of(SparkPlan operators) {
    if (!OrderSensitivity.isRepeatable(operators)) {
      return new Unrepeatable();
    }
    List<Attribute> output = Scala.list(operators.output());
    if (!RowOrder.showsASort(operators)) {
      if (hasAnOrderOnSpark(operators)) {
        return new Unrepeatable();
      }
      // Equal floats, and equal nested values, may differ in their bits.
      List<Integer> columns =
          IntStream.range(0, output.size())
              .filter(
                  i ->
                      Types.isPlain(output.get(i).dataType())
                          && !Types.of(output.get(i).dataType()).isFloatingPoint())
              .limit(MAX_HASHED_COLUMNS)
              .boxed()
              .toList();
      return columns.isEmpty() ? new Unrepeatable() : new Hashed(columns);
    }
    List<ExprId> ids = output.stream().map(Attribute::exprId).toList();
    List<Integer> keys =
        Scala.list(Operators.ordering(operators, Operators.Order.SORTED)).stream()
            .map(
                key ->
                    key.child() instanceof Attribute column && Types.isPlain(column.dataType())
                        ? ids.indexOf(column.exprId())
                        : -1)
            .takeWhile(position -> position >= 0)
            .toList();
    return keys.isEmpty() ? new Unrepeatable() : new Sorted(keys);
  }

  /** No query states it, but every plan of Spark's gives it, and a hash would not. */
  private static boolean hasAnOrderOnSpark(SparkPlan operators) {
    SparkPlan origin = RowOrder.origin(operators);
    return origin instanceof UnionExec
        || (origin instanceof BaseAggregateExec total && total.groupingExpressions().isEmpty())
        || (origin instanceof WindowExec window && window.partitionSpec().isEmpty());
  }
}
