package dev.bellows.kernel.regex;

import dev.bellows.engine.CallbackVector;
import dev.bellows.kernel.Kernel;
import java.util.Arrays;

/** Splits text as {@link String#split(String, int)} does, and keeps empty parts at the end. */
public final class Splitter {
  /** What a position beyond the parts gives. */
  public enum Missing {
    NULL,
    EMPTY,
    ERROR
  }

  private final Regex delimiter;
  private final int limit;

  /** The start and the end of each part. */
  private int[] bounds = new int[32];

  private int parts;

  /** A limit of 0 or less is none. */
  public Splitter(Regex delimiter, int limit) {
    this.delimiter = delimiter;
    this.limit = limit > 0 ? limit : Integer.MAX_VALUE;
  }

  public Kernel all() {
    return (arguments, row, result) -> {
      if (!split(arguments[0], row, Integer.MAX_VALUE)) {
        return false;
      }
      int first = result.addElements(row, parts);
      long text = delimiter.address();
      for (int part = 0; part < parts; part++) {
        write(text, part, result.elements(), first + part);
      }
      return true;
    };
  }

  /** Gives one part, by its position from 1, or from -1 at the end. It stops once it has that. */
  public Kernel one(int position, Missing missing) {
    return (arguments, row, result) -> {
      if (!split(arguments[0], row, position > 0 ? position : Integer.MAX_VALUE)) {
        return false;
      }
      int part = position > 0 ? position - 1 : parts + position;
      if (part >= 0 && part < parts) {
        write(delimiter.address(), part, result, row);
      } else if (missing == Missing.EMPTY) {
        result.setBytes(row, delimiter.address(), 0);
      } else {
        result.setNull(row);
        return missing == Missing.NULL;
      }
      return true;
    };
  }

  private boolean split(CallbackVector texts, int row, int wanted) {
    if (!delimiter.reset(texts, row)) {
      return false;
    }
    parts = 0;
    int start = 0;
    while (parts < wanted && parts < limit - 1 && delimiter.find()) {
      // An empty match at the start makes no part.
      if (delimiter.end(0) > 0) {
        add(start, delimiter.start(0));
        start = delimiter.end(0);
      }
    }
    add(start, delimiter.length());
    return !delimiter.gaveUp();
  }

  private void add(int start, int end) {
    if (2 * parts == bounds.length) {
      bounds = Arrays.copyOf(bounds, 2 * bounds.length);
    }
    bounds[2 * parts] = start;
    bounds[2 * parts + 1] = end;
    parts++;
  }

  private void write(long text, int part, CallbackVector target, int row) {
    target.setBytes(row, text + bounds[2 * part], bounds[2 * part + 1] - bounds[2 * part]);
  }
}
