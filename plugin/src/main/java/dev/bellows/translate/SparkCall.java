package dev.bellows.translate;

import dev.bellows.engine.plan.ValueType;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * An expression that a kernel or Spark's own code computes for the engine.
 *
 * @param expression bound to a row of the arguments
 * @param hasKernel whether Spark's code gets only the rows that its entry's kernel declines
 * @param reason what in it the engine does not support
 */
public record SparkCall(
    Expression expression,
    List<ValueType> argumentTypes,
    ValueType resultType,
    boolean hasKernel,
    String reason) {}
