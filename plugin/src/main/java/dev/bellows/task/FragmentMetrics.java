package dev.bellows.task;

import dev.bellows.callback.CallCounts;
import dev.bellows.engine.OperatorProfile;
import dev.bellows.interop.Scala;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Locale;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import scala.collection.immutable.Map;

/** What the Spark UI shows of a fragment. */
public record FragmentMetrics(Map<String, SQLMetric> byName) implements Serializable {
  private static final String ROWS = "nativeRows";
  private static final String ENGINE_TIME = "engineTime";
  private static final String CALLBACK_TIME = "callbackTime";
  private static final String CALLBACK_ROWS = "callbackRows";
  private static final String KERNEL_TIME = "kernelTime";
  private static final String KERNEL_ROWS = "kernelRows";
  private static final String DROPPED_ROWS = "droppedRows";
  private static final String BYPASSES = "bypasses";
  private static final String REPLAYS = "replays";
  private static final String PEAK_MEMORY = "peakMemory";
  private static final String SPILL = "spill";
  private static final String SKIPPED_BYTES = "skippedBytes";

  public static Map<String, SQLMetric> create(SparkContext context) {
    java.util.Map<String, SQLMetric> metrics = new HashMap<>();
    metrics.put(ROWS, SQLMetrics.createMetric(context, "rows from the engine"));
    metrics.put(ENGINE_TIME, SQLMetrics.createNanoTimingMetric(context, "time in the engine", -1));
    metrics.put(
        CALLBACK_TIME, SQLMetrics.createNanoTimingMetric(context, "time in Spark's functions", -1));
    metrics.put(CALLBACK_ROWS, SQLMetrics.createMetric(context, "values from Spark's functions"));
    metrics.put(KERNEL_TIME, SQLMetrics.createNanoTimingMetric(context, "time in kernels", -1));
    metrics.put(KERNEL_ROWS, SQLMetrics.createMetric(context, "values from kernels"));
    metrics.put(DROPPED_ROWS, SQLMetrics.createMetric(context, "input rows dropped by join keys"));
    metrics.put(BYPASSES, SQLMetrics.createMetric(context, "tasks that did not aggregate"));
    metrics.put(REPLAYS, SQLMetrics.createMetric(context, "replays on Spark"));
    metrics.put(PEAK_MEMORY, SQLMetrics.createSizeMetric(context, "peak memory", -1));
    metrics.put(SPILL, SQLMetrics.createSizeMetric(context, "spill size", -1));
    metrics.put(SKIPPED_BYTES, SQLMetrics.createSizeMetric(context, "file bytes skipped", -1));
    for (OperatorProfile.Kind kind : OperatorProfile.Kind.values()) {
      String name = kind.name().toLowerCase(Locale.ROOT);
      metrics.put(rowsKey(kind), SQLMetrics.createMetric(context, name + " rows"));
      metrics.put(timeKey(kind), SQLMetrics.createNanoTimingMetric(context, name + " time", -1));
    }
    return Scala.map(metrics);
  }

  public static FragmentMetrics of(SparkPlan fragment) {
    return new FragmentMetrics(fragment.metrics());
  }

  public SQLMetric rows() {
    return byName.apply(ROWS);
  }

  /** The rows that the engine's operators of this kind gave. */
  public SQLMetric rows(OperatorProfile.Kind kind) {
    return byName.apply(rowsKey(kind));
  }

  public SQLMetric droppedRows() {
    return byName.apply(DROPPED_ROWS);
  }

  public SQLMetric bypasses() {
    return byName.apply(BYPASSES);
  }

  public SQLMetric replays() {
    return byName.apply(REPLAYS);
  }

  /** The part of the engine's time, over all its threads, that went to Spark's code. */
  public SQLMetric callbackTime() {
    return byName.apply(CALLBACK_TIME);
  }

  /** One for each row of each call to Spark's code, with the rows that a kernel left to it. */
  public SQLMetric callbackRows() {
    return byName.apply(CALLBACK_ROWS);
  }

  public SQLMetric kernelTime() {
    return byName.apply(KERNEL_TIME);
  }

  public SQLMetric kernelRows() {
    return byName.apply(KERNEL_ROWS);
  }

  void addCalls(CallCounts.Totals calls) {
    callbackRows().add(calls.sparkRows());
    callbackTime().add(calls.sparkNanos());
    kernelRows().add(calls.kernelRows());
    kernelTime().add(calls.kernelNanos());
  }

  SQLMetric engineTime() {
    return byName.apply(ENGINE_TIME);
  }

  public SQLMetric peakMemory() {
    return byName.apply(PEAK_MEMORY);
  }

  public SQLMetric spill() {
    return byName.apply(SPILL);
  }

  /** Of the parts of files that its tasks were given, what the engine did not read. */
  public SQLMetric skippedBytes() {
    return byName.apply(SKIPPED_BYTES);
  }

  void addRun(OperatorProfile root, long fileBytes) {
    peakMemory().add(root.usage().peakMemory());
    spill().add(root.usage().peakSpill());
    skippedBytes().add(Math.max(0, fileBytes - root.usage().bytesRead()));
    add(root);
  }

  private void add(OperatorProfile operator) {
    operator
        .kind()
        .ifPresent(
            kind -> {
              rows(kind).add(operator.rows());
              byName.apply(timeKey(kind)).add(operator.time().toNanos());
            });
    operator.inputs().forEach(this::add);
  }

  private static String rowsKey(OperatorProfile.Kind kind) {
    return kind.name().toLowerCase(Locale.ROOT) + "Rows";
  }

  private static String timeKey(OperatorProfile.Kind kind) {
    return kind.name().toLowerCase(Locale.ROOT) + "Time";
  }
}
