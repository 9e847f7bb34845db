package dev.bellows.execution;

import dev.bellows.interop.Scala;
import java.io.Serializable;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import scala.collection.immutable.Map;

/** What the Spark UI shows of a fragment. */
public record FragmentMetrics(
    SQLMetric rows, SQLMetric engineTime, SQLMetric droppedRows, SQLMetric replays)
    implements Serializable {
  private static final String ROWS = "nativeRows";
  private static final String ENGINE_TIME = "engineTime";
  private static final String DROPPED_ROWS = "droppedRows";
  private static final String REPLAYS = "replays";

  public static Map<String, SQLMetric> create(SparkContext context) {
    return Scala.map(
        java.util.Map.of(
            ROWS, SQLMetrics.createMetric(context, "rows from the engine"),
            ENGINE_TIME, SQLMetrics.createNanoTimingMetric(context, "time in the engine", -1),
            DROPPED_ROWS, SQLMetrics.createMetric(context, "input rows dropped by join keys"),
            REPLAYS, SQLMetrics.createMetric(context, "replays on Spark")));
  }

  public static FragmentMetrics of(SparkPlan fragment) {
    return new FragmentMetrics(
        fragment.longMetric(ROWS),
        fragment.longMetric(ENGINE_TIME),
        fragment.longMetric(DROPPED_ROWS),
        fragment.longMetric(REPLAYS));
  }
}
