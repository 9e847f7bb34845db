package dev.bellows.kernel;

import dev.bellows.engine.CallbackVector;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** Gives the text of a call's first argument, which has a fixed width. */
public final class Printing implements Kernel {
  /** Writes from the start of the array, and tells the length, or -1 if it declines. */
  public interface Printer {
    int print(long bits, byte[] out);
  }

  private final ValueRange input;
  private final Printer printer;
  private final byte[] text;

  public Printing(Expression call, int maxBytes, Printer printer) {
    this.printer = printer;
    input = ValueRange.of(call.children().head().dataType());
    text = new byte[maxBytes];
  }

  @Override
  public boolean compute(CallbackVector[] arguments, int row, CallbackVector result) {
    int length =
        input.isNarrow(arguments[0], row) ? printer.print(arguments[0].bits(row), text) : -1;
    if (length >= 0) {
      result.setBytes(row, text, 0, length);
    }
    return length >= 0;
  }
}
