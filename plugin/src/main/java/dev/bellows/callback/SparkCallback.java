package dev.bellows.callback;

import dev.bellows.engine.Callback;
import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.ValueType;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskContext$;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Runs a kernel or Spark's code for the engine, whose threads it gives the surroundings of the
 * task's own.
 */
public final class SparkCallback implements Callback {
  private final EncodedCall call;
  private final TaskContext task;
  private final CallSite site;
  private final ClassLoader loader = Thread.currentThread().getContextClassLoader();
  private final SQLConf conf = SQLConf.get();

  /** Not one for each thread, since an engine's thread is a new one to Java at each call. */
  private final Queue<Evaluator> idle = new ConcurrentLinkedQueue<>();

  /** Make it on the task's thread. */
  public SparkCallback(EncodedCall call, TaskContext task, CallCounts counts) {
    this.call = call;
    this.task = task;
    site = new CallSite(task.partitionId(), task::killTaskIfInterrupted, counts);
  }

  @Override
  public List<ValueType> argumentTypes() {
    return call.argumentTypes();
  }

  @Override
  public ValueType resultType() {
    return call.resultType();
  }

  @Override
  public void apply(int rows, List<CallbackVector> arguments, CallbackVector result) {
    TaskContext$.MODULE$.setTaskContext(task);
    Thread.currentThread().setContextClassLoader(loader);
    idle.add(
        SQLConf.withExistingConf(
            conf,
            () -> {
              Evaluator evaluator =
                  Objects.requireNonNullElseGet(
                      idle.poll(),
                      () -> Evaluator.of(call.decode(loader, task), call.hasKernel(), site));
              evaluator.evaluate(rows, arguments, result);
              return evaluator;
            }));
  }
}
