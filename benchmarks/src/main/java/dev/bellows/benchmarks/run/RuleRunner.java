package dev.bellows.benchmarks.run;

import com.google.common.collect.HashMultiset;
import dev.bellows.Bellows;
import dev.bellows.benchmarks.rules.RuleResult;
import dev.bellows.benchmarks.rules.Workload;
import dev.bellows.benchmarks.suite.SuiteData;
import dev.bellows.interop.Scala;
import dev.bellows.offload.PlanReport;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Measures workloads in one application, with the plan of a large cluster. */
final class RuleRunner implements AutoCloseable {
  private static final int RUNS = 3;

  /** A time, not a count: one run of the quicker side would leave its code barely compiled. */
  private static final double WARM_UP_SECONDS = 5;

  private record Run(RuleResult.Cost cost, List<Row> rows, List<String> notes) {}

  private final SparkSession spark;
  private final SuiteData data;

  /** By query, since workloads that share one also share Spark's settings. */
  private final Map<String, Run> plainRuns = new HashMap<>();

  private final LongAdder scanned = new LongAdder();
  private final LongAdder shuffled = new LongAdder();

  RuleRunner(WorkerAssignment.CompareRules job) {
    spark = LocalSpark.start(job.engine(), job.resources());
    data = job.data();
    data.registerViews(spark);
    spark
        .sparkContext()
        .addSparkListener(
            new SparkListener() {
              @Override
              public void onTaskEnd(SparkListenerTaskEnd task) {
                if (task.taskMetrics() != null) {
                  scanned.add(task.taskMetrics().inputMetrics().bytesRead());
                  shuffled.add(task.taskMetrics().shuffleWriteMetrics().bytesWritten());
                }
              }
            });
  }

  /** The sides take turns, after untimed runs of each. Plain Spark then runs once. */
  RuleResult compare(Workload workload) throws IOException, TimeoutException {
    if (workload == Workload.BLOOM_INDEX) {
      Bellows.buildIndex(spark, data.folder("requests").toString(), "request_id");
    }

    List<Run> off = warmUp(workload, workload.withoutRule());
    List<Run> on = warmUp(workload, workload.withRule());
    for (int i = 0; i < RUNS; i++) {
      off.add(run(workload, workload.withoutRule()));
      on.add(run(workload, workload.withRule()));
    }
    Map<String, String> plain = new HashMap<>(workload.withRule());
    plain.put("spark.bellows.enabled", "false");
    if (!plainRuns.containsKey(workload.sql())) {
      plainRuns.put(workload.sql(), run(workload, plain));
    }
    Run onSpark = plainRuns.get(workload.sql());
    Predicate<Run> fired =
        run -> run.notes().stream().anyMatch(note -> note.startsWith(workload.rule()));
    return new RuleResult(
        workload.toString(),
        onSpark.cost(),
        median(off),
        median(on),
        on.stream().allMatch(fired) && off.stream().noneMatch(fired),
        Stream.concat(off.stream(), on.stream())
            .allMatch(
                run ->
                    HashMultiset.create(run.rows()).equals(HashMultiset.create(onSpark.rows()))));
  }

  private List<Run> warmUp(Workload workload, Map<String, String> settings)
      throws TimeoutException {
    List<Run> runs = new ArrayList<>();
    while (runs.stream().mapToDouble(run -> run.cost().seconds()).sum() < WARM_UP_SECONDS) {
      runs.add(run(workload, settings));
    }
    return runs;
  }

  /** Of the timed runs, which come last. */
  private static RuleResult.Cost median(List<Run> runs) {
    return runs.stream()
        .skip(runs.size() - RUNS)
        .map(Run::cost)
        .sorted(Comparator.comparingDouble(RuleResult.Cost::seconds))
        .toList()
        .get(RUNS / 2);
  }

  private Run run(Workload workload, Map<String, String> settings) throws TimeoutException {
    settings.forEach(spark.conf()::set);
    spark.sparkContext().listenerBus().waitUntilEmpty();
    scanned.reset();
    shuffled.reset();
    long start = System.nanoTime();
    Dataset<Row> query = spark.sql(workload.sql());
    List<Row> rows = query.collectAsList();
    double seconds = (System.nanoTime() - start) / 1e9;
    spark.sparkContext().listenerBus().waitUntilEmpty();
    long planningMillis =
        Scala.list(query.queryExecution().tracker().phases().values()).stream()
            .mapToLong(phase -> phase.durationMs())
            .sum();
    List<String> notes = PlanReport.of(query.queryExecution().executedPlan()).rules();
    settings.keySet().forEach(spark.conf()::unset);
    return new Run(
        new RuleResult.Cost(seconds, planningMillis / 1e3, scanned.sum(), shuffled.sum()),
        rows,
        notes);
  }

  @Override
  public void close() {
    spark.stop();
  }
}
