package dev.bellows.interop;

import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.types.DataType;
import scala.Enumeration;

/** What differs between versions of Spark in times of day and modes of evaluation. */
public final class ExpressionShim {
  private ExpressionShim() {}

  public static boolean isTime(DataType type) {
    return false;
  }

  public static Enumeration.Value evalMode(Sum sum) {
    return sum.evalMode();
  }
}
