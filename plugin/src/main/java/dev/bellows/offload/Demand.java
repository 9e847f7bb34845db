package dev.bellows.offload;

import dev.bellows.change.BellowsTallyExec;
import dev.bellows.interop.Trees;
import dev.bellows.translate.Operators;
import java.util.List;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.CollectMetricsExec;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.LimitExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SampleExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.aggregate.ObjectHashAggregateExec;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;
import org.apache.spark.sql.execution.datasources.WriteFilesExec;
import org.apache.spark.sql.execution.datasources.v2.V2TableWriteExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.python.EvalPythonExec;

/** How many of a partition's rows Spark's operators would ask for. */
enum Demand {
  ALL,
  /** Users' code reads them, as with {@code rdd.take(1)}, or an operator that may stop. */
  UNKNOWN,
  /** A limit is above, whether or not the number of rows is known. */
  FEW;

  /** These read all their input before they give a row. */
  private static final List<Class<?>> BLOCKING =
      List.of(
          SortExec.class,
          HashAggregateExec.class,
          ObjectHashAggregateExec.class,
          TakeOrderedAndProjectExec.class,
          WriteFilesExec.class,
          V2TableWriteExec.class);

  /** These read all their input if all their output is read. */
  private static final List<Class<?>> STREAMING =
      List.of(
          ColumnarToRowExec.class,
          BellowsTallyExec.class,
          ProjectExec.class,
          FilterExec.class,
          GenerateExec.class,
          ExpandExec.class,
          UnionExec.class,
          CoalesceExec.class,
          SampleExec.class,
          CollectMetricsExec.class,
          BroadcastHashJoinExec.class,
          EvalPythonExec.class);

  static boolean blocks(SparkPlan operator) {
    return Trees.isAny(BLOCKING, operator)
        || (operator instanceof SortAggregateExec total && total.groupingExpressions().isEmpty());
  }

  /** What an operator asks of its input, given that this is asked of it. */
  Demand through(SparkPlan operator) {
    if (blocks(operator)) {
      return ALL;
    }
    if (this == FEW || (Operators.isLimit(operator) && ((LimitExec) operator).limit() >= 0)) {
      return FEW;
    }
    return Trees.isAny(STREAMING, operator) || MicroBatches.isWatermark(operator) ? this : UNKNOWN;
  }
}
