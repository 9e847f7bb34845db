package dev.bellows.kernel.collection;

import static dev.bellows.kernel.collection.Values.count;
import static dev.bellows.kernel.collection.Values.first;

import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Simple;
import dev.bellows.kernel.Kernel;
import org.apache.spark.unsafe.Platform;

/** The kernels that make one value of all elements of an array. */
public final class Folding {
  private Folding() {}

  /** Adds the elements to the second argument from left to right, and declines an overflow. */
  public static Kernel sum(ValueType type) {
    return (arguments, row, result) -> {
      CallbackVector elements = arguments[0].elements();
      int first = first(arguments[0], row);
      int end = first + count(arguments[0], row);
      // The sum is null from the first null on, but may overflow before it.
      int known = Values.firstNull(arguments[0], row);
      long total = arguments[1].bits(row);
      if (type == Simple.DOUBLE) {
        double sum = Double.longBitsToDouble(total);
        for (int i = first; i < known; i++) {
          sum += Double.longBitsToDouble(elements.bits(i));
        }
        total = Double.doubleToLongBits(sum);
      } else {
        for (int i = first; i < known; i++) {
          long term = elements.bits(i);
          long sum = total + term;
          if (type == Simple.INT32 ? sum != (int) sum : ((total ^ sum) & (term ^ sum)) < 0) {
            return false;
          }
          total = sum;
        }
      }
      if (known < end) {
        result.setNull(row);
      } else {
        result.setBits(row, total);
      }
      return true;
    };
  }

  /** With the second argument between. A null is left out, unless a third stands for it. */
  public static boolean join(CallbackVector[] arguments, int row, CallbackVector result) {
    CallbackVector elements = arguments[0].elements();
    int first = first(arguments[0], row);
    int end = first + count(arguments[0], row);
    boolean replaces = arguments.length > 2;
    long most = 0;
    for (int i = first; i < end; i++) {
      most += arguments[1].length(row);
      most += !elements.isNull(i) ? elements.length(i) : replaces ? arguments[2].length(row) : 0;
    }
    long start = result.reserve(Math.toIntExact(most));
    long next = start;
    boolean isFirst = true;
    for (int i = first; i < end; i++) {
      if (replaces || !elements.isNull(i)) {
        next = isFirst ? next : append(arguments[1], row, next);
        next = elements.isNull(i) ? append(arguments[2], row, next) : append(elements, i, next);
        isFirst = false;
      }
    }
    result.setReserved(row, (int) (next - start));
    return true;
  }

  private static long append(CallbackVector texts, int index, long address) {
    int length = texts.length(index);
    long from = texts.address(index);
    if (length > 2 * Long.BYTES) {
      Platform.copyMemory(null, from, null, address, length);
    } else if (length >= Integer.BYTES) {
      // Words, of which the last may overlap the one before, are faster than a call.
      for (int at = 0; at < length; at += Integer.BYTES) {
        int word = Math.min(at, length - Integer.BYTES);
        Platform.putInt(null, address + word, Platform.getInt(null, from + word));
      }
    } else {
      for (int at = 0; at < length; at++) {
        Platform.putByte(null, address + at, Platform.getByte(null, from + at));
      }
    }
    return address + length;
  }
}
