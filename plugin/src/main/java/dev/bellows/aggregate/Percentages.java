package dev.bellows.aggregate;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.ArrayData;

/** The second argument of a percentile, which is one constant or an array of them. */
final class Percentages {
  private Percentages() {}

  static double[] of(Expression argument) {
    Object value = argument.eval(InternalRow.empty());
    return value instanceof ArrayData array
        ? array.toDoubleArray()
        : new double[] {((Number) value).doubleValue()};
  }
}
