package dev.bellows.offload;

import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.translate.Operators;
import dev.bellows.translate.OrderSensitivity;
import dev.bellows.translate.StatedOrder;
import java.util.OptionalInt;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.AttributeSet$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockLength;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockStart;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.LimitExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SampleExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.python.EvalPythonExec;

/**
 * What the operators up to the next exchange would ask of the rows beneath them, if they all ran on
 * Spark.
 *
 * @param reader who is directly above
 * @param rowsWanted at most this many rows of each partition are read
 * @param readsFileName only Spark's scan tells {@code input_file_name()} the current file
 * @param retry what a second run of the task must give
 * @param maySkip the columns that Spark's generated code would not compute for every row
 */
record Consumer(
    Reader reader,
    Operators.Order order,
    Demand demand,
    OptionalInt rowsWanted,
    boolean readsFileName,
    Retry retry,
    AttributeSet maySkip) {

  enum Reader {
    RESULT,
    /** An exchange, a write, a fragment, or another node that takes batches. */
    BATCHES,
    ROWS
  }

  /** Other tasks may have read some of a task's first run. */
  enum Retry {
    /** No exchange is above, so a run is taken whole or not at all. */
    ANYTHING,
    SAME_ROWS,
    /** Beneath {@code rand} or a sample, the order decides which rows the exchange gets. */
    SAME_ORDER
  }

  private static final AttributeSet NONE = AttributeSet$.MODULE$.empty();

  static final Consumer RESULT =
      top(Reader.RESULT, Operators.Order.SPARKS, Demand.UNKNOWN, Retry.ANYTHING);

  /** A sink that takes all its input, as batches. */
  static final Consumer BATCHES =
      top(Reader.BATCHES, Operators.Order.SPARKS, Demand.ALL, Retry.ANYTHING);

  static final Consumer EXCHANGE =
      top(Reader.BATCHES, Operators.Order.SORTED, Demand.ALL, Retry.SAME_ROWS);

  private static Consumer top(Reader reader, Operators.Order order, Demand demand, Retry retry) {
    return new Consumer(reader, order, demand, OptionalInt.empty(), false, retry, NONE);
  }

  /**
   * A user's shuffle keeps the order of each task's rows, as in {@code orderBy(..).repartition(1)}.
   */
  static Consumer of(Exchange exchange) {
    return exchange instanceof ShuffleExchangeExec shuffle
            && !(shuffle.shuffleOrigin() instanceof ENSURE_REQUIREMENTS$)
            && StatedOrder.isBeneath(shuffle)
        ? top(Reader.BATCHES, Operators.Order.SPARKS, Demand.ALL, Retry.SAME_ROWS)
        : EXCHANGE;
  }

  /** A sink that does the work of this sort itself, and keeps the order among its ties. */
  static Consumer inPlaceOf(SortExec sort) {
    return StatedOrder.isBeneath(sort.child())
        ? BATCHES
        : top(Reader.BATCHES, Operators.Order.SORTED, Demand.ALL, Retry.ANYTHING);
  }

  /** Whether batches would reach it without becoming rows. */
  boolean takesBatches() {
    return reader == Reader.BATCHES;
  }

  /** Whether no operator is above. */
  boolean isResult() {
    return reader == Reader.RESULT;
  }

  /** The same needs, of a reader that takes batches. */
  Consumer takingBatches() {
    return new Consumer(Reader.BATCHES, order, demand, rowsWanted, readsFileName, retry, maySkip);
  }

  /** The consumer of a Spark operator's children, given that this is the operator's own. */
  Consumer through(SparkPlan operator) {
    if (operator instanceof Exchange exchange) {
      return of(exchange);
    }
    boolean fileName =
        readsFileName
            || Trees.expressions(operator).stream()
                .anyMatch(
                    e ->
                        e instanceof InputFileName
                            || e instanceof InputFileBlockStart
                            || e instanceof InputFileBlockLength);
    Retry again =
        retry == Retry.SAME_ROWS
                && (operator instanceof SampleExec
                    || !operator.expressions().forall(Expression::deterministic))
            ? Retry.SAME_ORDER
            : retry;
    Demand asked = demand.through(operator);
    if (operator instanceof SortExec
        || (operator instanceof HashAggregateExec
            && OrderSensitivity.of(operator) != OrderSensitivity.CHOICE)) {
      return new Consumer(
          Reader.ROWS, Operators.Order.SORTED, asked, OptionalInt.empty(), fileName, again, NONE);
    }
    if (Operators.isLimit(operator) && ((LimitExec) operator).limit() >= 0) {
      OptionalInt limit = OptionalInt.of(((LimitExec) operator).limit());
      return new Consumer(
          Reader.ROWS, Operators.Order.SPARKS, asked, limit, fileName, again, maySkip);
    }
    boolean rowForRow =
        operator instanceof ProjectExec
            || operator instanceof ColumnarToRowExec
            || operator instanceof EvalPythonExec;
    return new Consumer(
        Reader.ROWS,
        rowForRow ? order : Operators.Order.SPARKS,
        asked,
        rowForRow ? rowsWanted : OptionalInt.empty(),
        fileName,
        again,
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
    return LazyErrors.takesWholeRows(operator) ? NONE : operator.inputSet();
  }
}
