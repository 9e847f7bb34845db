package dev.bellows.interop;

import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.util.QueryExecutionListener;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This Spark lets no plug-in add to {@code explain()}, so the text is logged after each query. */
public interface Explainer extends QueryExecutionListener {
  /** Lists the classes that Spark calls. */
  String SETTING = "spark.sql.queryExecutionListeners";

  String title();

  String generateExtendedInfo(SparkPlan plan);

  @Override
  default void onSuccess(String action, QueryExecution query, long nanoseconds) {
    Logger log = LoggerFactory.getLogger(getClass());
    if (log.isInfoEnabled()) {
      log.info("The {} of {}:\n{}", title(), action, generateExtendedInfo(query.executedPlan()));
    }
  }

  @Override
  default void onFailure(String action, QueryExecution query, Exception failure) {}
}
