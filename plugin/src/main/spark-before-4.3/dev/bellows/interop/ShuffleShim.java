package dev.bellows.interop;

import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import scala.Option;

/** What differs between versions of Spark in Spark's own exchange. */
public final class ShuffleShim {
  private ShuffleShim() {}

  public static SparkPlan shuffle(Partitioning partitioning, SparkPlan input) {
    return new ShuffleExchangeExec(
        partitioning, input, ENSURE_REQUIREMENTS$.MODULE$, Option.empty());
  }
}
