package dev.bellows.kernel.collection;

import dev.bellows.engine.CallbackVector;
import dev.bellows.kernel.Kernel;

/**
 * {@code sequence} of integers or dates.
 *
 * @param stepUnit what the third argument has for a step of one, which must divide it
 */
public record Progression(long stepUnit) implements Kernel {
  @Override
  public boolean compute(CallbackVector[] arguments, int row, CallbackVector result) {
    long start = arguments[0].bits(row);
    long stop = arguments[1].bits(row);
    long direction = start <= stop ? 1 : -1;
    long given = arguments.length > 2 ? arguments[2].bits(row) : direction * stepUnit;
    long step = given / stepUnit;
    long distance = stop - start;
    if (given % stepUnit != 0
        || step == 0
        || distance != (int) distance
        || Long.signum(distance) != Long.compare(stop, start)
        || Long.signum(distance) == -Long.signum(step)
        || distance / step >= Integer.MAX_VALUE / 2) {
      return false;
    }
    int count = (int) (distance / step) + 1;
    int first = result.addElements(row, count);
    CallbackVector elements = result.elements();
    for (int i = 0; i < count; i++) {
      elements.setBits(first + i, start + i * step);
    }
    return true;
  }
}
