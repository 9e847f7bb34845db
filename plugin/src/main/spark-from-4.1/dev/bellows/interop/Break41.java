package dev.bellows.interop;

import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.OneRowRelationExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.TimeType;
import scala.Enumeration;
import scala.Option;

/** The calls that Spark 4.1 changed. Call them through {@link Shim}. */
class Break41 extends Break40 {

  /** Whether even a canonical {@code ColumnarToRowExec} fails if its child gives no batches. */
  public static boolean checksEveryTransition() {
    return false;
  }

  public static boolean isTime(DataType type) {
    return type instanceof TimeType;
  }

  public static boolean isOneRow(SparkPlan source) {
    return source instanceof OneRowRelationExec;
  }

  public static Enumeration.Value evalMode(Sum sum) {
    return sum.evalContext().evalMode();
  }

  public static SparkPlan plan(SparkSession session, LogicalPlan query) {
    return QueryExecution.createSparkPlan(session.sessionState().planner(), query);
  }

  public static LogicalPlan reader(CTERelationDef cte, List<Attribute> columns, Statistics size) {
    return new SizedReference(
        cte.id(),
        true,
        Scala.seq(columns),
        false,
        Option.apply(size),
        false,
        Option.empty(),
        false);
  }
}
