package dev.bellows.optimizer.estimate;

import org.apache.spark.sql.types.Decimal;
import org.jspecify.annotations.Nullable;

/**
 * The values of one column.
 *
 * @param stored the distinct values in its table, before any filter
 * @param counted the distinct values come from a count, and are not just an upper bound
 * @param nulls the share of rows that are null
 * @param min NaN if unknown, as is {@code max}
 */
public record ColumnEstimate(
    double distinct, double stored, boolean counted, double nulls, double min, double max) {
  static ColumnEstimate unknown(double rows) {
    return new ColumnEstimate(rows, rows, false, 0, Double.NaN, Double.NaN);
  }

  /**
   * How many values two joined columns draw theirs from. A foreign key has no more than the table
   * that it points to.
   */
  public static double domain(ColumnEstimate one, ColumnEstimate other) {
    double counted = Math.max(one.counted ? one.distinct : 1, other.counted ? other.distinct : 1);
    return Math.max(1, Math.max(Math.min(one.stored, other.stored), counted));
  }

  /** The share of this column's rows that find their value in the other. */
  public double shareMatching(ColumnEstimate other) {
    return Math.min(1, other.distinct / domain(this, other));
  }

  public ColumnEstimate atMost(double values) {
    return withDistinct(Math.min(distinct, values));
  }

  public ColumnEstimate withDistinct(double values) {
    return new ColumnEstimate(Math.max(1, values), stored, counted, nulls, min, max);
  }

  /** After its rows were cut, or proved to be more, for a reason unrelated to the column. */
  public ColumnEstimate resized(double rowsBefore, double rowsAfter) {
    double share = rowsAfter / rowsBefore;
    return share < 1
        ? withDistinct(distinct * (1 - Math.pow(1 - share, Math.max(1, rowsBefore / distinct))))
            .atMost(rowsAfter)
        : withDistinct(Math.min(stored, distinct * share));
  }

  /** A literal's place on the scale of {@code min} and {@code max}, or NaN. */
  static double position(@Nullable Object value) {
    if (value instanceof Decimal decimal) {
      return decimal.toDouble();
    }
    return value instanceof Number number ? number.doubleValue() : Double.NaN;
  }
}
