package dev.bellows.optimizer;

import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Size;

/** What can be said of a filter without statistics. */
public final class Selectivity {
  private Selectivity() {}

  /**
   * Spark adds a test for nulls to every join key and one of size before explode, and fusing turns
   * Bloom filters into TRUE.
   */
  public static boolean isSelective(Expression condition) {
    return condition instanceof And both
        ? isSelective(both.left()) || isSelective(both.right())
        : !(condition instanceof IsNotNull
            || condition instanceof Literal
            || (condition instanceof GreaterThan test && test.left() instanceof Size));
  }
}
