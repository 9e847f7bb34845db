package dev.bellows.interop;

import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.JoinStrategyHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.PREFER_SHUFFLE_HASH$;

/** What differs between versions of Spark in hints, merged totals and cached plans. */
public final class OptimizerShim {
  private OptimizerShim() {}

  public static JoinStrategyHint hashJoinHint() {
    return PREFER_SHUFFLE_HASH$.MODULE$;
  }

  public static LogicalPlan withMergedTotals(LogicalPlan plan) {
    return plan;
  }

  public static LogicalPlan withCachedData(SparkSession session, LogicalPlan plan) {
    return session.sharedState().cacheManager().useCachedData(plan);
  }
}
