package dev.bellows.engine;

import dev.bellows.engine.plan.ValueType;
import java.util.List;

/** A function that the caller computes for the engine. Several threads may call it at once. */
public interface Callback {
  List<ValueType> argumentTypes();

  ValueType resultType();

  /**
   * Sets every row of the result. The vectors are valid only during the call, and an exception
   * fails the run.
   */
  void apply(int rows, List<CallbackVector> arguments, CallbackVector result);
}
