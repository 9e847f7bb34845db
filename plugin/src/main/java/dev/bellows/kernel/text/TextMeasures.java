package dev.bellows.kernel.text;

import dev.bellows.engine.CallbackVector;
import dev.bellows.kernel.Kernel;
import dev.bellows.kernel.Utf8;

/** The functions that give a number for a text. */
public final class TextMeasures {
  private TextMeasures() {}

  public static Kernel length(int unitsPerByte) {
    return (arguments, row, result) -> {
      result.setBits(row, (long) unitsPerByte * arguments[0].length(row));
      return true;
    };
  }

  public static boolean firstCodePoint(CallbackVector[] arguments, int row, CallbackVector result) {
    CallbackVector text = arguments[0];
    result.setBits(row, text.length(row) == 0 ? 0 : Utf8.codePoint(text.address(row)));
    return true;
  }

  public static boolean instr(CallbackVector[] arguments, int row, CallbackVector result) {
    return position(arguments[0], arguments[1], 1, row, result);
  }

  /** A null start gives 0, whatever the others are. */
  public static Kernel locate() {
    return new Kernel() {
      @Override
      public boolean compute(CallbackVector[] arguments, int row, CallbackVector result) {
        if (arguments[2].isNull(row)) {
          result.setBits(row, 0);
        } else if (arguments[0].isNull(row) || arguments[1].isNull(row)) {
          result.setNull(row);
          // Spark's generated and interpreted code test a start under 1 at different points.
          return arguments[2].bits(row) >= 1;
        } else {
          return position(arguments[1], arguments[0], arguments[2].bits(row), row, result);
        }
        return true;
      }

      @Override
      public boolean takesNulls() {
        return true;
      }
    };
  }

  private static boolean position(
      CallbackVector texts, CallbackVector wanted, long start, int row, CallbackVector result) {
    if (wanted.length(row) == 0) {
      return false;
    }
    long from = texts.address(row);
    long to = from + texts.length(row);
    long found =
        start < 1
            ? -1
            : Utf8.find(
                Utf8.skip(from, to, start - 1), to, wanted.address(row), wanted.length(row));
    result.setBits(row, found < 0 ? 0 : 1 + Utf8.count(from, found));
    return true;
  }
}
