package dev.bellows.aggregate;

import dev.bellows.engine.CallbackVector;
import dev.bellows.interop.TypeShim;
import org.apache.spark.sql.catalyst.expressions.aggregate.Mode;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Some;

/**
 * {@code mode}. Spark's own code breaks a tie, by the stated order or by that of its hash table.
 */
public final class ModeAccumulator extends CountingAccumulator {
  /** The function is bound. */
  public record Factory(Mode function) implements Accumulator.Factory {
    @Override
    public Accumulator create() {
      return new ModeAccumulator(function);
    }
  }

  private final Mode function;
  private final boolean isOrdered;

  private ModeAccumulator(Mode function) {
    super(function);
    this.function = function;
    isOrdered = isOrdered(function);
  }

  /**
   * Whether the call says which of several most frequent values it wants, as it can from Spark 4.
   */
  public static boolean isOrdered(Mode call) {
    return call.productIterator().exists(Some.class::isInstance);
  }

  @Override
  void evaluate(CallbackVector result, int row) {
    int best = 0;
    boolean isTied = false;
    for (int entry = 1; entry < counts.size(); entry++) {
      if (counts.count(entry) >= counts.count(best)) {
        isTied = counts.count(entry) == counts.count(best);
        best = entry;
      }
    }
    // The other values decide how large the hash table is, and so its order.
    Object mode =
        isTied ? counts.evaluate(function, isOrdered ? counts.count(best) : 0) : counts.value(best);
    if (mode instanceof UTF8String text && !TypeShim.isValid(text)) {
      throw new IllegalStateException("a string is not valid UTF-8");
    }
    Vectors.set(result, row, mode);
  }
}
