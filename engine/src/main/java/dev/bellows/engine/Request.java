package dev.bellows.engine;

import dev.bellows.engine.plan.Input;
import dev.bellows.engine.plan.Tactic;
import io.substrait.proto.Plan;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * One run of a plan.
 *
 * @param inputs the rows behind each read, by its number
 * @param callbacks the functions that the plan calls, by their numbers
 * @param memoryBytes beyond it the run spills
 * @param batchRows the rows in each batch of the result but the last
 * @param cancelled asked often while the plan runs
 */
public record Request(
    Plan plan,
    List<Input> inputs,
    List<Callback> callbacks,
    Cores cores,
    Tactic tactic,
    long memoryBytes,
    int batchRows,
    BooleanSupplier cancelled) {

  /** How many threads a run takes. */
  public enum Cores {
    /** One thread. Rows that are not joined, grouped or sorted keep their order. */
    ONE,
    /** All of them. The order of the result is fixed only if the plan sorts it. */
    ALL
  }

  public Request withMemory(long bytes) {
    return new Request(plan, inputs, callbacks, cores, tactic, bytes, batchRows, cancelled);
  }

  public Request with(Tactic other) {
    return new Request(plan, inputs, callbacks, cores, other, memoryBytes, batchRows, cancelled);
  }
}
