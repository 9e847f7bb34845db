package dev.bellows.kernel.collection;

import static dev.bellows.kernel.collection.Values.count;
import static dev.bellows.kernel.collection.Values.first;

import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.kernel.Kernel;

/** The kernels that make an array of the elements of others. Each is made for its result's type. */
public final class Reshaping {
  private final Values values;

  private Reshaping(ValueType list) {
    values = Values.within(list);
  }

  public static Kernel concat(ValueType list) {
    return new Reshaping(list)::concatenate;
  }

  public static Kernel flatten(ValueType list) {
    return new Reshaping(list)::flattenRow;
  }

  public static Kernel slice(ValueType list) {
    return new Reshaping(list)::sliceRow;
  }

  public static Kernel reverse(ValueType list) {
    return new Reshaping(list)::reverseRow;
  }

  public static Kernel remove(ValueType list) {
    return new Reshaping(list)::removeEqual;
  }

  public static Kernel repeat(ValueType list) {
    return new WithNulls(new Reshaping(list)::repeatValue);
  }

  /** Takes a position within the array or just beside it. At -1 it appends. */
  public static Kernel insert(ValueType list) {
    return new WithNulls(new Reshaping(list)::insertValue);
  }

  public static Kernel zip(ValueType list) {
    Values[] fields = list.parts().get(0).parts().stream().map(Values::new).toArray(Values[]::new);
    return (arguments, row, result) -> {
      int longest = 0;
      for (CallbackVector argument : arguments) {
        longest = Math.max(longest, count(argument, row));
      }
      int start = result.addElements(row, longest);
      for (int i = 0; i < arguments.length; i++) {
        CallbackVector field = result.elements().field(i);
        int count = count(arguments[i], row);
        fields[i].copy(arguments[i].elements(), first(arguments[i], row), field, start, count);
        for (int missing = count; missing < longest; missing++) {
          field.setNull(start + missing);
        }
      }
      return true;
    };
  }

  private boolean concatenate(CallbackVector[] arguments, int row, CallbackVector result) {
    int total = 0;
    for (CallbackVector list : arguments) {
      total = Math.addExact(total, count(list, row));
    }
    int next = result.addElements(row, total);
    for (CallbackVector list : arguments) {
      next = append(list, row, result, next);
    }
    return true;
  }

  private boolean flattenRow(CallbackVector[] arguments, int row, CallbackVector result) {
    if (Values.holdsNull(arguments[0], row)) {
      result.setNull(row);
      return true;
    }
    CallbackVector lists = arguments[0].elements();
    int first = first(arguments[0], row);
    int end = first + count(arguments[0], row);
    int total = 0;
    for (int i = first; i < end; i++) {
      total = Math.addExact(total, count(lists, i));
    }
    int next = result.addElements(row, total);
    for (int i = first; i < end; i++) {
      next = append(lists, i, result, next);
    }
    return true;
  }

  private boolean sliceRow(CallbackVector[] arguments, int row, CallbackVector result) {
    long position = arguments[1].bits(row);
    long length = arguments[2].bits(row);
    if (position == 0 || length < 0) {
      return false;
    }
    int count = count(arguments[0], row);
    long from = position < 0 ? count + position : position - 1;
    int kept = from < 0 || from >= count ? 0 : (int) Math.min(length, count - from);
    int start = result.addElements(row, kept);
    values.copy(
        arguments[0].elements(),
        first(arguments[0], row) + (int) from,
        result.elements(),
        start,
        kept);
    return true;
  }

  private boolean reverseRow(CallbackVector[] arguments, int row, CallbackVector result) {
    int count = count(arguments[0], row);
    int last = first(arguments[0], row) + count - 1;
    int start = result.addElements(row, count);
    CallbackVector from = arguments[0].elements();
    CallbackVector to = result.elements();
    boolean arePlain = values.isOneWord() && !from.mayHaveNulls();
    for (int i = 0; i < count; i++) {
      if (arePlain) {
        to.setBits(start + i, from.bits(last - i));
      } else {
        values.copy(from, last - i, to, start + i);
      }
    }
    return true;
  }

  private boolean removeEqual(CallbackVector[] arguments, int row, CallbackVector result) {
    CallbackVector elements = arguments[0].elements();
    int end = first(arguments[0], row) + count(arguments[0], row);
    result.addElements(row, 0);
    for (int from = first(arguments[0], row); from < end; ) {
      int found = values.indexOf(elements, from, end - from, arguments[1], row);
      int kept = (found < 0 ? end : found) - from;
      values.copy(elements, from, result.elements(), result.appendElements(row, kept), kept);
      from += kept + 1;
    }
    return true;
  }

  private boolean repeatValue(CallbackVector[] arguments, int row, CallbackVector result) {
    if (arguments[1].isNull(row)) {
      result.setNull(row);
      return true;
    }
    int count = (int) Math.max(0, arguments[1].bits(row));
    int start = result.addElements(row, count);
    for (int i = 0; i < count; i++) {
      values.copy(arguments[0], row, result.elements(), start + i);
    }
    return true;
  }

  private boolean insertValue(CallbackVector[] arguments, int row, CallbackVector result) {
    CallbackVector list = arguments[0];
    if (list.isNull(row) || arguments[1].isNull(row)) {
      result.setNull(row);
      return true;
    }
    int count = count(list, row);
    long position = arguments[1].bits(row);
    if (position == 0 || Math.abs(position) > count + 1L) {
      return false;
    }
    int before = (int) (position < 0 ? count + position + 1 : position - 1);
    int first = first(list, row);
    int start = result.addElements(row, count + 1);
    CallbackVector to = result.elements();
    values.copy(list.elements(), first, to, start, before);
    values.copy(arguments[2], row, to, start + before);
    values.copy(list.elements(), first + before, to, start + before + 1, count - before);
    return true;
  }

  /** Gives the place after the last that it has set. */
  private int append(CallbackVector list, int row, CallbackVector result, int start) {
    values.copy(list.elements(), first(list, row), result.elements(), start, count(list, row));
    return start + count(list, row);
  }
}
