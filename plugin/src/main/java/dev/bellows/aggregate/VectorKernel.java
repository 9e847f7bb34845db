package dev.bellows.aggregate;

import dev.bellows.engine.CallbackVector;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.ObjectType;

/**
 * A function that the engine calls with whole vectors, and that takes every row. It is a value:
 * equal kernels over equal arguments are computed once.
 */
public interface VectorKernel extends Serializable {
  /** One thread's state. */
  interface Body {
    /** Sets every row of the result. An exception fails the run, which is then replayed. */
    void apply(int rows, List<CallbackVector> arguments, CallbackVector result);
  }

  Body open();

  /** A plan's calls are expressions, and this one is only a wrapper. */
  default Expression asExpression() {
    return new Literal(this, new ObjectType(VectorKernel.class));
  }

  static Optional<VectorKernel> in(Expression call) {
    return call instanceof Literal literal && literal.value() instanceof VectorKernel kernel
        ? Optional.of(kernel)
        : Optional.empty();
  }
}
