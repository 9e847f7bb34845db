package dev.bellows.interop;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** What differs between versions of Spark in the session and its datasets. */
public final class SessionShim {
  private SessionShim() {}

  /** The session of the driver, as opposed to that of Spark Connect's client. */
  public static SparkSession classic(SparkSession session) {
    return session;
  }

  public static Dataset<Row> rows(SparkSession session, LogicalPlan plan) {
    return Dataset.ofRows(session, plan);
  }
}
