package dev.bellows.kernel.text;

import dev.bellows.engine.CallbackVector;
import dev.bellows.kernel.Bytes;
import dev.bellows.kernel.Kernel;
import dev.bellows.kernel.Utf8;
import org.apache.spark.unsafe.Platform;

/** The functions that put a new text together from their arguments. */
public final class Builders {
  /** Spark's code, which has its own errors for size, makes any longer value. */
  private static final int MAX_BYTES = 16 << 20;

  private Builders() {}

  public static Kernel replace() {
    Bytes output = new Bytes();
    return (arguments, row, result) -> {
      long from = arguments[0].address(row);
      long to = from + arguments[0].length(row);
      long wanted = arguments[1].address(row);
      int length = arguments[1].length(row);
      long found = length == 0 ? -1 : Utf8.find(from, to, wanted, length);
      if (found < 0) {
        return Slices.set(result, row, from, to);
      }
      output.clear();
      for (; found >= 0; found = Utf8.find(from, to, wanted, length)) {
        output.append(from, (int) (found - from));
        output.append(arguments[2].address(row), arguments[2].length(row));
        from = found + length;
        if (output.length() > MAX_BYTES) {
          return false;
        }
      }
      output.append(from, (int) (to - from));
      output.writeTo(result, row);
      return true;
    };
  }

  public static Kernel pad(boolean atStart) {
    return (arguments, row, result) -> {
      long from = arguments[0].address(row);
      int length = arguments[0].length(row);
      long wanted = arguments[1].bits(row);
      long pad = arguments[2].address(row);
      int padLength = arguments[2].length(row);
      long missing = wanted - Utf8.count(from, from + length);
      if (wanted < 0 || wanted > MAX_BYTES / 4) {
        return false;
      } else if (missing <= 0 || padLength == 0) {
        return Slices.set(result, row, from, Utf8.skip(from, from + length, wanted));
      }
      int padCount = Utf8.count(pad, pad + padLength);
      long rest = Utf8.skip(pad, pad + padLength, missing % padCount) - pad;
      int padding = (int) (missing / padCount * padLength + rest);
      long target = result.reserve(length + padding);
      Utf8.copy(from, atStart ? target + padding : target, length);
      fill(pad, padLength, atStart ? target : target + length, padding);
      result.setReserved(row, length + padding);
      return true;
    };
  }

  public static boolean repeat(CallbackVector[] arguments, int row, CallbackVector result) {
    int length = arguments[0].length(row);
    long total = length * Math.max(0, arguments[1].bits(row));
    if (total > MAX_BYTES) {
      return false;
    }
    fill(arguments[0].address(row), length, result.reserve((int) total), (int) total);
    result.setReserved(row, (int) total);
    return true;
  }

  public static boolean reverse(CallbackVector[] arguments, int row, CallbackVector result) {
    long from = arguments[0].address(row);
    int length = arguments[0].length(row);
    long end = result.reserve(length) + length;
    for (int at = 0; at < length; ) {
      if (at + Long.BYTES <= length && Utf8.isAscii(from + at, from + at + Long.BYTES)) {
        long word = Platform.getLong(null, from + at);
        at += Long.BYTES;
        Platform.putLong(null, end - at, Long.reverseBytes(word));
      } else {
        int width = Utf8.width(Utf8.at(from + at));
        Utf8.copy(from + at, end - at - width, width);
        at += width;
      }
    }
    result.setReserved(row, length);
    return true;
  }

  /** Writes so many bytes of a text that is repeated without end. */
  private static void fill(long text, int length, long target, int bytes) {
    int done = Math.min(length, bytes);
    Utf8.copy(text, target, done);
    for (; done < bytes; done *= 2) {
      Utf8.copy(target, target + done, Math.min(done, bytes - done));
    }
  }
}
