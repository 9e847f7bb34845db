package dev.bellows.translate;

import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.interop.Trees;
import dev.bellows.interop.TypeShim;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.ObjectType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;

/** The form in which a kernel gets a call: one node, over constants and the engine's vectors. */
public final class KernelCalls {
  private KernelCalls() {}

  /**
   * Replaces each child that is not a constant with a reference to a vector.
   *
   * @param inputs receives what the engine must compute for each of those vectors
   */
  public static Expression bind(
      Expression call, UnaryOperator<Expression> subqueries, List<Expression> inputs) {
    return Trees.mapChildren(
        call,
        child -> {
          if (isMerged(child, call)) {
            return bind(child, subqueries, inputs);
          }
          if (child instanceof LambdaFunction) {
            return child;
          }
          if (subqueries.apply(child) instanceof Literal literal && literal.value() != null) {
            if (literal.value() instanceof UTF8String text && !TypeShim.isValid(text)) {
              throw new UnsupportedPlanException("a string that is not valid UTF-8");
            }
            return literal;
          }
          inputs.add(withoutCastToBytes(child));
          return new BoundReference(inputs.size() - 1, child.dataType(), true);
        });
  }

  /** The children, but for a lambda, or an evaluator that Spark passes as a constant. */
  public static List<Expression> arguments(Expression call) {
    return Trees.children(call).stream()
        .flatMap(child -> isMerged(child, call) ? arguments(child).stream() : Stream.of(child))
        .filter(child -> !(child instanceof LambdaFunction))
        .filter(child -> !(child instanceof Literal && child.dataType() instanceof ObjectType))
        .toList();
  }

  @SuppressWarnings("ReferenceEquality") // A later argument may equal the first.
  private static boolean isMerged(Expression child, Expression call) {
    return child == call.children().head() && FunctionTable.takesFirstArgument(call);
  }

  /** Text and binary have one layout. */
  private static Expression withoutCastToBytes(Expression value) {
    return value instanceof Cast cast
            && cast.dataType() instanceof BinaryType
            && cast.child().dataType() instanceof StringType
        ? cast.child()
        : value;
  }
}
