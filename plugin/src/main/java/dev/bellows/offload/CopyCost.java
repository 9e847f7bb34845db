package dev.bellows.offload;

import dev.bellows.interop.Trees;
import dev.bellows.optimizer.Selectivity;
import dev.bellows.scan.TableScan;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;

/**
 * The cost of handing a fragment's rows to Spark. The engine decodes Parquet about as fast as
 * Spark, so it wins that cost back only by dropping rows, or by work that it does better. A reader
 * that takes batches, such as a write, has no such cost.
 */
final class CopyCost {
  private CopyCost() {}

  /**
   * The operators must all be native. Where the files are so small that neither way costs anything,
   * the engine gets them.
   */
  static boolean outweighsGain(SparkPlan root, Consumer consumer) {
    if (consumer.takesBatches() || consumer.rowsWanted().isPresent() || !onlyPassesRowsOn(root)) {
      return false;
    }
    return TableScan.bytesUnder(root) > FusionCost.ONE_CORE_BYTES && !KernelGain.paysForRows(root);
  }

  private static boolean onlyPassesRowsOn(SparkPlan plan) {
    boolean passes =
        TableScan.isScan(plan)
            || plan instanceof ColumnarToRowExec
            || plan instanceof ProjectExec
            || plan instanceof UnionExec
            || plan instanceof GenerateExec
            || (plan instanceof FilterExec filter && !Selectivity.isSelective(filter.condition()));
    return passes && Trees.children(plan).stream().allMatch(CopyCost::onlyPassesRowsOn);
  }
}
