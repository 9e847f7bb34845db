package dev.bellows.offload;

import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.translate.Operators;
import java.util.OptionalInt;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.AttributeSet$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockLength;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockStart;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.DeserializeToObjectExec;
import org.apache.spark.sql.execution.LimitExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.apache.spark.sql.execution.python.EvalPythonExec;

/**
 * What the operators that stay on Spark, up to the next exchange, ask of the rows beneath them.
 *
 * @param rowsWanted at most this many rows of each partition are read
 * @param mayStopEarly a limit is above, whether or not the number of rows is known
 * @param readsFileName only Spark's scan tells {@code input_file_name()} the current file
 * @param maySkip the columns that Spark's generated code would not compute for every row
 */
record Consumer(
    Operators.Order order,
    OptionalInt rowsWanted,
    boolean mayStopEarly,
    boolean readsFileName,
    AttributeSet maySkip) {
  private static final AttributeSet NONE = AttributeSet$.MODULE$.empty();

  static final Consumer RESULT =
      new Consumer(Operators.Order.SPARKS, OptionalInt.empty(), false, false, NONE);
  static final Consumer EXCHANGE =
      new Consumer(Operators.Order.SORTED, OptionalInt.empty(), false, false, NONE);

  /** Whether the rows go straight into an exchange. */
  @SuppressWarnings("ReferenceEquality") // An aggregate on Spark asks the same of its input.
  boolean isExchange() {
    return this == EXCHANGE;
  }

  /** The consumer of a Spark operator's children, given that this is the operator's own. */
  Consumer through(SparkPlan operator) {
    if (operator instanceof Exchange) {
      return EXCHANGE;
    }
    boolean fileName =
        readsFileName
            || Trees.expressions(operator).stream()
                .anyMatch(
                    e ->
                        e instanceof InputFileName
                            || e instanceof InputFileBlockStart
                            || e instanceof InputFileBlockLength);
    if (operator instanceof SortExec || operator instanceof HashAggregateExec) {
      return new Consumer(Operators.Order.SORTED, OptionalInt.empty(), false, fileName, NONE);
    }
    if (Operators.isLimit(operator) && ((LimitExec) operator).limit() >= 0) {
      return new Consumer(
          Operators.Order.SPARKS,
          OptionalInt.of(((LimitExec) operator).limit()),
          true,
          fileName,
          maySkip);
    }
    boolean rowForRow =
        operator instanceof ProjectExec
            || operator instanceof ColumnarToRowExec
            || operator instanceof EvalPythonExec;
    return new Consumer(
        rowForRow ? order : Operators.Order.SPARKS,
        rowForRow ? rowsWanted : OptionalInt.empty(),
        mayStopEarly,
        fileName,
        skippedBy(operator));
  }

  private AttributeSet skippedBy(SparkPlan operator) {
    if (operator instanceof ProjectExec project) {
      // Even a + b skips b where a is null.
      return Scala.list(project.expressions()).stream()
          .filter(column -> !(column instanceof Attribute))
          .map(Expression::references)
          .reduce(maySkip, AttributeSet::$plus$plus);
    }
    boolean takesWholeRows =
        !(operator instanceof CodegenSupport)
            || operator instanceof ColumnarToRowExec
            || operator instanceof DeserializeToObjectExec
            || operator instanceof SortMergeJoinExec
            || operator instanceof BaseAggregateExec;
    return takesWholeRows ? NONE : operator.inputSet();
  }
}
