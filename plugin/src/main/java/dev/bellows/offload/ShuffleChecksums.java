package dev.bellows.offload;

import dev.bellows.plan.OrderSensitivity;
import dev.bellows.scan.TableScan;
import dev.bellows.translate.Aggregates;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.internal.SQLConf;

/**
 * From 4.1, Spark can tell by a checksum of its rows that a task gave other rows when it was run
 * again, and then runs the readers again too. A shuffle of blocks has no such checksum.
 */
final class ShuffleChecksums {
  private static final String SETTING =
      "spark.sql.shuffle.orderIndependentChecksum.enableFullRetryOnMismatch";
  static final String REASON =
      "its rows could differ in a second run, which " + SETTING + " checks in Spark's own shuffle";

  private ShuffleChecksums() {}

  /**
   * Whether they are on, and several readers could see different runs of this stage. A UDF that is
   * declared deterministic is taken at its word.
   */
  static boolean areNeeded(ShuffleExchangeExec shuffle) {
    SQLConf conf = shuffle.conf();
    return conf.isModifiable(SETTING)
        && Boolean.parseBoolean(conf.getConfString(SETTING))
        && shuffle.outputPartitioning().numPartitions() > 1
        && !isRepeatable(shuffle.child());
  }

  private static boolean isRepeatable(SparkPlan plan) {
    if (Eligibility.isBoundary(plan)) {
      return true;
    }
    // Whatever the buffers of a partial aggregate hold, each group reaches its one reader.
    return (plan.children().nonEmpty() || TableScan.isScan(plan))
        && (OrderSensitivity.of(plan) == OrderSensitivity.NONE
            || (plan instanceof BaseAggregateExec aggregate && Aggregates.isPartial(aggregate)))
        && plan.children().forall(ShuffleChecksums::isRepeatable);
  }
}
