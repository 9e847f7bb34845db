package dev.bellows.cache;

import dev.bellows.pages.DistinctValues;
import dev.bellows.pages.PlainValues;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/**
 * One of the ways in which Spark's cache compresses a column's values.
 *
 * @param id Spark's number for it
 */
record Scheme(int id, long bytes, Consumer<ByteBuffer> writer) {
  /** Spark keeps values plain unless they shrink to less than this share. */
  private static final double WORTH = 0.8;

  /** Stands for a difference that one byte cannot hold, and is followed by the whole value. */
  private static final byte FAR = Byte.MIN_VALUE;

  static Scheme forText(PlainValues values) {
    return orPlain(runs(values).or(dictionary(values)), values);
  }

  static Scheme forNumbers(PlainValues values) {
    return orPlain(runs(values).or(dictionary(values)).or(differences(values)), values);
  }

  private Scheme or(Scheme other) {
    return bytes <= other.bytes ? this : other;
  }

  private static Scheme orPlain(Scheme best, PlainValues values) {
    return (double) best.bytes / values.size() < WORTH
        ? best
        : new Scheme(0, values.size(), target -> target.put(values.array(), 0, values.size()));
  }

  private static Scheme runs(PlainValues values) {
    long bytes = 0;
    for (int i = 0; i < values.count(); i = endOfRun(values, i)) {
      bytes += values.length(i) + Integer.BYTES;
    }
    return new Scheme(
        1,
        bytes,
        target -> {
          for (int i = 0; i < values.count(); ) {
            int end = endOfRun(values, i);
            values.copy(i, target);
            target.putInt(end - i);
            i = end;
          }
        });
  }

  private static int endOfRun(PlainValues values, int start) {
    int end = start + 1;
    while (end < values.count() && values.matches(end, values, start)) {
      end++;
    }
    return end;
  }

  private static Scheme dictionary(PlainValues values) {
    DistinctValues distinct = new DistinctValues();
    long numberBytes = (long) Short.BYTES * values.count();
    // If it stops short, it is too large to be chosen.
    int[] numbers = distinct.numbersOf(values, (long) (values.size() * WORTH) - numberBytes);
    PlainValues entries = distinct.entries();
    return new Scheme(
        2,
        entries.count() > Short.MAX_VALUE
            ? Long.MAX_VALUE
            : Integer.BYTES + numberBytes + entries.size(),
        target -> {
          target.putInt(entries.count()).put(entries.array(), 0, entries.size());
          for (int number : numbers) {
            target.putShort((short) number);
          }
        });
  }

  private static Scheme differences(PlainValues values) {
    long bytes = values.count();
    for (int i = 0; i < values.count(); i++) {
      bytes += difference(values, i) == FAR ? values.length(i) : 0;
    }
    return new Scheme(
        values.size() == Integer.BYTES * values.count() ? 4 : 5,
        bytes,
        target -> {
          for (int i = 0; i < values.count(); i++) {
            byte difference = difference(values, i);
            target.put(difference);
            if (difference == FAR) {
              values.copy(i, target);
            }
          }
        });
  }

  private static byte difference(PlainValues values, int index) {
    if (index == 0) {
      return FAR;
    }
    long exact = values.number(index) - values.number(index - 1);
    long wrapped = values.length(index) == Integer.BYTES ? (int) exact : exact;
    return wrapped == (byte) wrapped ? (byte) wrapped : FAR;
  }
}
