package dev.bellows.write;

import com.google.common.collect.Iterators;
import dev.bellows.columnar.Batch;
import dev.bellows.columnar.RowBatches;
import dev.bellows.columnar.SparkRows;
import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.exchange.BlockRdds;
import dev.bellows.exchange.UnsafeRowsExec;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.types.DataType;

/** The batches of the plan beneath a write. A plan that gives only rows has them gathered. */
public final class WriteInput {
  private static final int GATHERED_ROWS = 2048;

  private WriteInput() {}

  /** For a writer that Spark feeds itself. Each is a {@link CursorRow}. */
  public static RDD<InternalRow> cursorRows(SparkPlan plan) {
    return BlockRdds.map(
        batches(plan), InternalRow.class, batches -> CursorRow.over(new BatchCursor(batches)));
  }

  /** A write has no need of the transition to rows that Spark planned for it. */
  static SparkPlan withoutTransition(SparkPlan plan) {
    SparkPlan top = plan instanceof WholeStageCodegenExec stage ? stage.child() : plan;
    return top instanceof ColumnarToRowExec || top instanceof UnsafeRowsExec
        ? top.children().head()
        : plan;
  }

  /** Each is valid until the iterator is next called. */
  public static RDD<Batch> batches(SparkPlan planned) {
    // Beneath a write to a table format, AQE plans the query alone, and knows of no write.
    SparkPlan plan =
        planned instanceof AdaptiveSparkPlanExec adaptive
            ? withoutTransition(adaptive.finalPhysicalPlan())
            : planned;
    List<DataType> types = Types.sparkTypes(plan);
    if (plan.supportsColumnar()) {
      return BlockRdds.map(
          plan.executeColumnar(),
          Batch.class,
          batches -> Iterators.transform(batches, batch -> Batch.of(batch, types)));
    }
    List<ValueType> valueTypes = Types.of(plan);
    return BlockRdds.map(
        plan.execute(),
        Batch.class,
        rows -> new RowBatches(SparkRows.packed(rows, types), valueTypes, GATHERED_ROWS));
  }
}
