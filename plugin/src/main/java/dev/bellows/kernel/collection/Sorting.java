package dev.bellows.kernel.collection;

import static dev.bellows.kernel.collection.Values.count;
import static dev.bellows.kernel.collection.Values.first;

import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.kernel.Kernel;
import java.util.Arrays;

/** Sorts the elements of an array. */
public final class Sorting implements Kernel {
  /** Where the nulls of the array itself go. Those within an element are the least. */
  public enum Order {
    ASCENDING_NULLS_FIRST,
    ASCENDING_NULLS_LAST,
    DESCENDING_NULLS_LAST
  }

  private static final int MAX_INSERTED = 6;

  private final Order order;
  private final Values values;
  private long[] items = {};
  private long[] spare = {};

  public Sorting(Order order, ValueType list) {
    this.order = order;
    values = Values.within(list);
  }

  @Override
  public boolean compute(CallbackVector[] arguments, int row, CallbackVector result) {
    CallbackVector elements = arguments[0].elements();
    int first = first(arguments[0], row);
    int count = count(arguments[0], row);
    if (values.hasSpecialFloat(elements, first, count)) {
      return false;
    }
    if (items.length < count) {
      items = new long[Math.max(count, 2 * items.length)];
      spare = new long[values.isOneWord() ? 0 : items.length];
    }
    // An item is the value itself where that fits, and else its index.
    int known = 0;
    for (int i = first; i < first + count; i++) {
      if (!elements.isNull(i)) {
        items[known++] = values.isOneWord() ? values.sortKey(elements.bits(i)) : i;
      }
    }
    if (values.isOneWord()) {
      Arrays.sort(items, 0, known);
    } else {
      mergeSort(elements, 0, known);
    }
    write(elements, known, count - known, result.addElements(row, count), result.elements());
    return true;
  }

  private void write(CallbackVector elements, int known, int nulls, int start, CallbackVector to) {
    boolean nullsFirst = order == Order.ASCENDING_NULLS_FIRST;
    for (int i = 0; i < known; i++) {
      long item = items[order == Order.DESCENDING_NULLS_LAST ? known - 1 - i : i];
      int target = start + (nullsFirst ? nulls : 0) + i;
      if (values.isOneWord()) {
        to.setBits(target, values.sortKey(item));
      } else {
        values.copy(elements, (int) item, to, target);
      }
    }
    for (int i = 0; i < nulls; i++) {
      to.setNull(start + (nullsFirst ? 0 : known) + i);
    }
  }

  // The JDK sorts by a comparator only what is boxed.
  private void mergeSort(CallbackVector elements, int from, int to) {
    if (to - from <= MAX_INSERTED) {
      for (int i = from + 1; i < to; i++) {
        long item = items[i];
        int at = i;
        for (; at > from && isAfter(elements, items[at - 1], item); at--) {
          items[at] = items[at - 1];
        }
        items[at] = item;
      }
      return;
    }
    int middle = (from + to) >>> 1;
    mergeSort(elements, from, middle);
    mergeSort(elements, middle, to);
    if (isAfter(elements, items[middle - 1], items[middle])) {
      System.arraycopy(items, from, spare, from, middle - from);
      for (int left = from, right = middle, at = from; left < middle; at++) {
        items[at] =
            right < to && isAfter(elements, spare[left], items[right])
                ? items[right++]
                : spare[left++];
      }
    }
  }

  private boolean isAfter(CallbackVector elements, long left, long right) {
    return values.compare(elements, (int) left, elements, (int) right) > 0;
  }
}
