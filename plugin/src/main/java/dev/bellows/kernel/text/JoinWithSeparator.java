package dev.bellows.kernel.text;

import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.kernel.Kernel;
import dev.bellows.kernel.Utf8;
import java.util.Arrays;

/** {@code concat_ws} of texts and arrays of texts. It skips nulls. */
public final class JoinWithSeparator implements Kernel {
  /** The address and the length of each text of the row. */
  private long[] pieces = new long[16];

  private int count;
  private long bytes;

  @Override
  public boolean compute(CallbackVector[] arguments, int row, CallbackVector result) {
    if (arguments[0].isNull(row)) {
      result.setNull(row);
      return true;
    }
    count = 0;
    bytes = 0;
    for (int i = 1; i < arguments.length; i++) {
      CallbackVector argument = arguments[i];
      if (argument.type() == ValueType.Simple.STRING) {
        add(argument, row);
      } else if (!argument.isNull(row)) {
        int first = (int) argument.bits(row);
        for (int element = 0; element < argument.upperBits(row); element++) {
          add(argument.elements(), first + element);
        }
      }
    }
    long separator = arguments[0].address(row);
    int separatorLength = arguments[0].length(row);
    int length = Math.toIntExact(bytes + (long) Math.max(0, count - 1) * separatorLength);
    long target = result.reserve(length);
    for (int i = 0; i < count; i++) {
      target = Utf8.copy(separator, target, i == 0 ? 0 : separatorLength);
      target = Utf8.copy(pieces[2 * i], target, (int) pieces[2 * i + 1]);
    }
    result.setReserved(row, length);
    return true;
  }

  @Override
  public boolean takesNulls() {
    return true;
  }

  private void add(CallbackVector texts, int row) {
    if (!texts.isNull(row)) {
      if (2 * count == pieces.length) {
        pieces = Arrays.copyOf(pieces, 2 * pieces.length);
      }
      pieces[2 * count] = texts.address(row);
      pieces[2 * count + 1] = texts.length(row);
      bytes += texts.length(row);
      count++;
    }
  }
}
