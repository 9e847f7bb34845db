package dev.bellows.kernel.collection;

import static dev.bellows.kernel.collection.Values.count;
import static dev.bellows.kernel.collection.Values.first;

import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.kernel.Kernel;

/** Treats arrays as sets. A result keeps the order in which its elements first occur. */
public final class SetOperation implements Kernel {
  /** A union takes any number of arrays, and so of one gives its distinct elements. */
  public enum Kind {
    UNION,
    INTERSECT,
    EXCEPT,
    OVERLAP
  }

  private final Kind kind;
  private final Values values;
  private final ValueSet seen;
  private final ValueSet second;

  public SetOperation(Kind kind, ValueType list) {
    this.kind = kind;
    values = Values.within(list);
    seen = new ValueSet(values);
    second = new ValueSet(values);
  }

  @Override
  public boolean compute(CallbackVector[] arguments, int row, CallbackVector result) {
    int total = 0;
    for (CallbackVector list : arguments) {
      if (values.hasSpecialFloat(list.elements(), first(list, row), count(list, row))) {
        return false;
      }
      total += count(list, row);
    }
    if (kind != Kind.UNION) {
      second.clear(count(arguments[1], row));
      second.addAll(arguments[1].elements(), first(arguments[1], row), count(arguments[1], row));
    }
    if (kind == Kind.OVERLAP) {
      overlap(arguments[0], arguments[1], row, result);
      return true;
    }
    seen.clear(kind == Kind.UNION ? total : count(arguments[0], row));
    result.addElements(row, 0);
    for (int i = 0; i < (kind == Kind.UNION ? arguments.length : 1); i++) {
      appendNew(arguments[i], row, result);
    }
    return true;
  }

  private void appendNew(CallbackVector list, int row, CallbackVector result) {
    CallbackVector elements = list.elements();
    for (int i = first(list, row), end = i + count(list, row); i < end; i++) {
      boolean belongs =
          kind == Kind.UNION || (second.find(elements, i) >= 0) == (kind == Kind.INTERSECT);
      if (belongs && seen.add(elements, i)) {
        values.copy(elements, i, result.elements(), result.appendElement(row));
      }
    }
  }

  private void overlap(CallbackVector left, CallbackVector right, int row, CallbackVector result) {
    CallbackVector elements = left.elements();
    for (int i = first(left, row), end = i + count(left, row); i < end; i++) {
      if (!elements.isNull(i) && second.find(elements, i) >= 0) {
        result.setBits(row, 1);
        return;
      }
    }
    boolean bothHaveElements = count(left, row) > 0 && count(right, row) > 0;
    if (bothHaveElements && (Values.holdsNull(left, row) || Values.holdsNull(right, row))) {
      result.setNull(row);
    } else {
      result.setBits(row, 0);
    }
  }
}
