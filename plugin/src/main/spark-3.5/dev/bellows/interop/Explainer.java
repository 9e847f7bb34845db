package dev.bellows.interop;

import org.apache.spark.sql.execution.SparkPlan;

/** Spark 4's way to add to {@code explain()}, which this Spark never calls. */
public interface Explainer {
  String title();

  String generateExtendedInfo(SparkPlan plan);
}
