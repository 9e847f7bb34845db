package dev.bellows.aggregate;

import dev.bellows.engine.CallbackVector;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectSet;

/**
 * Gives the distinct values of each list in the order of Spark's own hash set. Over a growing frame
 * a list starts with the one before it, and only its new values are hashed.
 *
 * <p>A repeated value makes a nearly full set grow, which changes its order. So a list may hold
 * repeats, or a second argument may tell how many values there were with them.
 */
public record SetOrder(CollectSet function) implements VectorKernel {
  @Override
  public Body open() {
    return (rows, arguments, result) -> {
      CallbackVector lists = arguments.get(0);
      CallbackVector values = lists.elements();
      var set = function.createAggregationBuffer();
      Object ordered = function.eval(set);
      int known = 0;
      for (int row = 0; row < rows; row++) {
        if (known > 0 && (arguments.size() > 1 || !continues(lists, values, row))) {
          set = function.createAggregationBuffer();
          known = 0;
        }
        int first = Vectors.first(lists, row);
        int end = Vectors.end(lists, row);
        if (known == 0 || first + known < end) {
          for (int at = first + known; at < end; at++) {
            set.add(Vectors.get(values, at));
          }
          known = end - first;
          if (arguments.size() > 1 && arguments.get(1).bits(row) > known) {
            set.add(Vectors.get(values, first));
          }
          ordered = function.eval(set);
        }
        Vectors.set(result, row, ordered);
      }
    };
  }

  private static boolean continues(CallbackVector lists, CallbackVector values, int row) {
    if (lists.upperBits(row) < lists.upperBits(row - 1)) {
      return false;
    }
    ElementOrder order = new ElementOrder(values, false, true);
    int at = Vectors.first(lists, row);
    for (int old = Vectors.first(lists, row - 1); old < Vectors.end(lists, row - 1); old++) {
      if (order.compare(old, at++) != 0) {
        return false;
      }
    }
    return true;
  }
}
