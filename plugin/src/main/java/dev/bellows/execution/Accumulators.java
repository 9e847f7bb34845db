package dev.bellows.execution;

import dev.bellows.interop.Scala;
import java.util.IdentityHashMap;
import java.util.stream.Stream;
import org.apache.spark.InternalAccumulator;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.util.AccumulatorV2;

/**
 * The values of a task's accumulators at one moment, so that work that is dropped counts for
 * nothing.
 */
final class Accumulators {
  private final TaskContext task;

  /** Those that are missing were zero, or came later with a copy of a user's function. */
  private final IdentityHashMap<AccumulatorV2<?, ?>, Runnable> refills = new IdentityHashMap<>();

  Accumulators(TaskContext task) {
    this.task = task;
    users()
        .filter(accumulator -> !accumulator.isZero())
        .forEach(accumulator -> refills.put(accumulator, refill(accumulator)));
  }

  /** Call it while the engine is not running. */
  void restore() {
    users().forEach(AccumulatorV2::reset);
    refills.values().forEach(Runnable::run);
  }

  private Stream<AccumulatorV2<?, ?>> users() {
    return Scala.list(task.taskMetrics().accumulators()).stream()
        .filter(
            accumulator ->
                !(accumulator instanceof SQLMetric)
                    && !accumulator
                        .name()
                        .exists(name -> name.startsWith(InternalAccumulator.METRICS_PREFIX())));
  }

  private static <I, O> Runnable refill(AccumulatorV2<I, O> accumulator) {
    AccumulatorV2<I, O> saved = accumulator.copyAndReset();
    saved.merge(accumulator);
    return () -> accumulator.merge(saved);
  }
}
