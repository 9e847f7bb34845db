package dev.bellows.kernel.text;

import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.kernel.Kernel;
import dev.bellows.kernel.Utf8;
import org.apache.spark.unsafe.types.UTF8String;

/** The functions that give a part of their first argument. */
public final class Slices {
  private Slices() {}

  public static boolean substring(CallbackVector[] arguments, int row, CallbackVector result) {
    long from = arguments[0].address(row);
    long to = from + arguments[0].length(row);
    long position = arguments[1].bits(row);
    long first = position < 0 ? Utf8.count(from, to) + position : Math.max(0, position - 1);
    long count = first + arguments[2].bits(row) - Math.max(0, first);
    long start = Utf8.skip(from, to, Math.max(0, first));
    return set(result, row, start, Utf8.skip(start, to, Math.max(0, count)));
  }

  /** As in Spark, the delimiters that it counts may overlap. */
  public static boolean substringIndex(CallbackVector[] arguments, int row, CallbackVector result) {
    long from = arguments[0].address(row);
    long to = from + arguments[0].length(row);
    long delimiter = arguments[1].address(row);
    int length = arguments[1].length(row);
    long count = arguments[2].bits(row);
    if (count == Integer.MIN_VALUE) {
      // Spark cannot negate it.
      return false;
    } else if (length == 0 || count == 0) {
      return set(result, row, from, from);
    }
    long found = count > 0 ? from - 1 : to - length + 1;
    for (long left = Math.abs(count); left > 0 && found >= 0; left--) {
      found =
          count > 0
              ? Utf8.find(found + 1, to, delimiter, length)
              : Utf8.findLast(from, found - 1 + length, delimiter, length);
    }
    if (found < 0) {
      return set(result, row, from, to);
    }
    return count > 0 ? set(result, row, from, found) : set(result, row, found + length, to);
  }

  /** Of spaces, or of the characters of a second argument. */
  public static Kernel trim(boolean atStart, boolean atEnd) {
    return (arguments, row, result) -> {
      long from = arguments[0].address(row);
      long to = from + arguments[0].length(row);
      while (atStart && from < to && isTrimmed(from, arguments, row)) {
        from += Utf8.width(Utf8.at(from));
      }
      while (atEnd && from < to) {
        long last = to - 1;
        while (Utf8.isContinuation(Utf8.at(last))) {
          last--;
        }
        if (!isTrimmed(last, arguments, row)) {
          break;
        }
        to = last;
      }
      return set(result, row, from, to);
    };
  }

  /** For a cast between text and binary. */
  public static boolean whole(CallbackVector[] arguments, int row, CallbackVector result) {
    long from = arguments[0].address(row);
    int length = arguments[0].length(row);
    return (result.type() == ValueType.Simple.BINARY
            || Utf8.isValid(UTF8String.fromAddress(null, from, length)))
        && set(result, row, from, from + length);
  }

  static boolean set(CallbackVector result, int row, long from, long to) {
    result.setBytes(row, from, (int) (to - from));
    return true;
  }

  private static boolean isTrimmed(long character, CallbackVector[] arguments, int row) {
    if (arguments.length == 1) {
      return Utf8.at(character) == ' ';
    }
    long chosen = arguments[1].address(row);
    int width = Utf8.width(Utf8.at(character));
    return Utf8.find(chosen, chosen + arguments[1].length(row), character, width) >= 0;
  }
}
