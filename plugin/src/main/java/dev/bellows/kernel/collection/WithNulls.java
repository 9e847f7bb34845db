package dev.bellows.kernel.collection;

import dev.bellows.engine.CallbackVector;
import dev.bellows.kernel.Kernel;

/** A kernel that is also shown the rows with a null argument. */
record WithNulls(Kernel kernel) implements Kernel {
  @Override
  public boolean compute(CallbackVector[] arguments, int row, CallbackVector result) {
    return kernel.compute(arguments, row, result);
  }

  @Override
  public boolean takesNulls() {
    return true;
  }
}
