package dev.bellows.kernel.hash;

import dev.bellows.engine.CallbackVector;
import dev.bellows.kernel.Bytes;
import dev.bellows.kernel.Kernel;
import dev.bellows.kernel.Utf8;
import java.util.Arrays;
import java.util.Base64;
import org.apache.spark.unsafe.Platform;

/** {@code base64} and {@code unbase64}. */
public final class Base64Text {
  private static final int[] VALUES = new int[256];

  static {
    Arrays.fill(VALUES, -1);
    String alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (int i = 0; i < alphabet.length(); i++) {
      VALUES[alphabet.charAt(i)] = i;
    }
  }

  private Base64Text() {}

  /** The JVM's encoder uses vector instructions, which are worth the array that it needs. */
  public static Kernel encode(boolean inLines) {
    Base64.Encoder encoder = inLines ? Base64.getMimeEncoder() : Base64.getEncoder();
    Bytes output = new Bytes();
    return (arguments, row, result) -> {
      byte[] bytes = new byte[arguments[0].length(row)];
      Platform.copyMemory(
          null, arguments[0].address(row), bytes, Platform.BYTE_ARRAY_OFFSET, bytes.length);
      output.clear();
      output.extend(Math.addExact(bytes.length, bytes.length / 2));
      output.truncate(encoder.encode(bytes, output.array()));
      output.writeTo(result, row);
      return true;
    };
  }

  /** It takes padded groups of four, with line breaks between them. */
  public static boolean decode(CallbackVector[] arguments, int row, CallbackVector result) {
    long at = arguments[0].address(row);
    long end = at + arguments[0].length(row);
    long start = result.reserve(arguments[0].length(row));
    long target = start;
    while (at + 4 <= end) {
      int bits = value(at) << 18 | value(at + 1) << 12 | value(at + 2) << 6 | value(at + 3);
      int count = 3;
      if (bits < 0 && (Utf8.at(at) == '\r' || Utf8.at(at) == '\n')) {
        at++;
        continue;
      } else if (bits < 0) {
        count = Utf8.at(at + 2) == '=' ? 1 : 2;
        bits = value(at) << 18 | value(at + 1) << 12 | (count == 1 ? 0 : value(at + 2) << 6);
        if (bits < 0 || at + 4 != end || Utf8.at(at + 3) != '=') {
          return false;
        }
      }
      Platform.putInt(null, target, Integer.reverseBytes(bits << Byte.SIZE));
      target += count;
      at += 4;
    }
    result.setReserved(row, (int) (target - start));
    return at == end;
  }

  private static int value(long address) {
    return VALUES[Utf8.at(address) & 0xFF];
  }
}
