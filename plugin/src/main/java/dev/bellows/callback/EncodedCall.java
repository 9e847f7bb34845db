package dev.bellows.callback;

import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.interop.Scala;
import dev.bellows.translate.SparkCall;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * A {@link SparkCall} as a task gets it. Expressions and UDFs keep state, so each thread decodes a
 * copy of its own; and only a copy of the driver's bytes reports to a UDF's accumulators.
 */
public final class EncodedCall implements Serializable {
  private static final long serialVersionUID = 1L;

  private final byte[] expression;
  private final ValueType[] argumentTypes;
  private final ValueType resultType;
  private final boolean hasKernel;

  public EncodedCall(SparkCall call) {
    argumentTypes = call.argumentTypes().toArray(ValueType[]::new);
    resultType = call.resultType();
    hasKernel = call.hasKernel();
    try {
      expression =
          JavaUtils.bufferToArray(
              SparkEnv.get()
                  .closureSerializer()
                  .newInstance()
                  .serialize(call.expression(), Scala.tag(Expression.class)));
    } catch (Exception e) { // Spark throws checked exceptions without declaring them.
      throw new UnsupportedPlanException("a function that cannot be serialized");
    }
  }

  List<ValueType> argumentTypes() {
    return List.of(argumentTypes);
  }

  ValueType resultType() {
    return resultType;
  }

  boolean hasKernel() {
    return hasKernel;
  }

  /**
   * The function's accumulators join the task, whose list of them is not safe for several threads.
   */
  Expression decode(ClassLoader loader, TaskContext task) {
    synchronized (task.taskMetrics()) {
      return SparkEnv.get()
          .closureSerializer()
          .newInstance()
          .deserialize(ByteBuffer.wrap(expression), loader, Scala.tag(Expression.class));
    }
  }
}
