package dev.bellows.kernel.collection;

import static dev.bellows.kernel.collection.Values.count;
import static dev.bellows.kernel.collection.Values.first;

import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.kernel.Kernel;
import org.jspecify.annotations.Nullable;

/** The kernels that find one element of an array or map. Each is made for that argument's type. */
public final class Searching {
  private final Values keys;

  /** The keys of a constant, once a row has asked. */
  private @Nullable ValueSet index;

  private final boolean isConstant;

  private Searching(ValueType key, boolean isConstant) {
    keys = new Values(key);
    this.isConstant = isConstant;
  }

  public static Kernel contains(ValueType.ListOf list, boolean isConstant) {
    Searching search = new Searching(list.element(), isConstant);
    return (arguments, row, result) -> {
      boolean isFound = search.find(arguments, arguments[0].elements(), row) >= 0;
      if (!isFound && Values.holdsNull(arguments[0], row)) {
        result.setNull(row);
      } else {
        result.setBits(row, isFound ? 1 : 0);
      }
      return true;
    };
  }

  public static Kernel position(ValueType.ListOf list, boolean isConstant) {
    Searching search = new Searching(list.element(), isConstant);
    return (arguments, row, result) -> {
      int found = search.find(arguments, arguments[0].elements(), row);
      result.setBits(row, found < 0 ? 0 : found - first(arguments[0], row) + 1L);
      return true;
    };
  }

  public static Kernel lookUp(ValueType.MapOf map, boolean isConstant) {
    Searching search = new Searching(map.key(), isConstant);
    Values values = new Values(map.value());
    return (arguments, row, result) -> {
      CallbackVector entries = arguments[0].elements();
      int found = search.find(arguments, entries.field(0), row);
      if (found < 0) {
        result.setNull(row);
      } else {
        values.copy(entries.field(1), found, result, row);
      }
      return true;
    };
  }

  /**
   * As {@code a[i]}, or as {@code element_at}, which counts from 1, and from -1 at the end.
   *
   * @param isNullBeyond if not, Spark's code gets a position that the array lacks
   */
  public static Kernel element(ValueType.ListOf list, boolean countsFromOne, boolean isNullBeyond) {
    Values values = Values.within(list);
    return (arguments, row, result) -> {
      int count = count(arguments[0], row);
      int position = (int) arguments[1].bits(row);
      int at = !countsFromOne ? position : position < 0 ? count + position : position - 1;
      if (at >= 0 && at < count) {
        values.copy(arguments[0].elements(), first(arguments[0], row) + at, result, row);
        return true;
      }
      result.setNull(row);
      return isNullBeyond && !(countsFromOne && position == 0);
    };
  }

  /** The first of the least elements, or of the greatest. */
  public static Kernel extreme(ValueType.ListOf list, boolean isGreatest) {
    Values values = Values.within(list);
    return (arguments, row, result) -> {
      CallbackVector elements = arguments[0].elements();
      int best =
          values.extreme(elements, first(arguments[0], row), count(arguments[0], row), isGreatest);
      if (best < 0) {
        result.setNull(row);
      } else {
        values.copy(elements, best, result, row);
      }
      return true;
    };
  }

  /** Where the first of the row's candidates is that equals the second argument, or -1. */
  private int find(CallbackVector[] arguments, CallbackVector candidates, int row) {
    int first = first(arguments[0], row);
    int count = count(arguments[0], row);
    if (isConstant) {
      if (index == null) {
        index = new ValueSet(keys);
        index.clear(count);
        index.addAll(candidates, first, count);
      }
      return index.find(arguments[1], row);
    }
    return keys.indexOf(candidates, first, count, arguments[1], row);
  }
}
