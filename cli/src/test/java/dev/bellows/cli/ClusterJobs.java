package dev.bellows.cli;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;
import static org.awaitility.Awaitility.await;

import dev.bellows.insight.log.Logs;
import dev.bellows.insight.model.Application;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import scala.Tuple2;

/** Jobs for real executors. Tasks that wait stand for work, so that two cores can be a cluster. */
final class ClusterJobs {
  static final int BURST_TASKS = 100;

  enum Job {
    /** Joins and aggregates. */
    SQL,
    /** Two stages whose tasks do not compete for the cores. */
    WAITS,
    /** Heavy work, a pause in the driver, and many short tasks. */
    BURSTS,
    /**
     * Waits until it has no executor, shuffles on one, works on more, pauses, and reads the shuffle
     * again.
     */
    SHUFFLE_THEN_BURST
  }

  private ClusterJobs() {}

  /** Runs a job on so many workers of one core, and reads its log. */
  static Application run(Path folder, Job job, int workers, Map<String, String> settings)
      throws IOException, InterruptedException {
    Path logs = Files.createTempDirectory(folder, "logs");
    Map<String, String> all = new HashMap<>(settings);
    all.putAll(
        Map.of(
            "spark.master", "local-cluster[" + workers + ",1,1024]",
            "spark.executor.cores", "1",
            "spark.ui.enabled", "false",
            "spark.eventLog.enabled", "true",
            "spark.eventLog.dir", logs.toString()));
    try (Jvm driver =
        new Jvm(folder, entry -> true, all, ClusterJobs.class.getName(), job.name())) {
      driver.awaitSuccess();
    }
    return new Logs(Map.of(), skipped -> {}).read(List.of(logs.toString())).findAny().orElseThrow();
  }

  static Map<String, String> bellowsPolicy(int min, int max) {
    return Map.of(
        "spark.plugins", "dev.bellows.BellowsPlugin",
        "spark.bellows.enabled", "false",
        "spark.bellows.scaling.enabled", "true",
        "spark.dynamicAllocation.minExecutors", String.valueOf(min),
        "spark.dynamicAllocation.maxExecutors", String.valueOf(max));
  }

  public static void main(String[] args) throws IOException {
    try (JavaSparkContext context = new JavaSparkContext(new SparkConf().setAppName(args[0]))) {
      switch (Job.valueOf(args[0])) {
        case SQL -> sql(SparkSession.builder().getOrCreate());
        case WAITS -> List.of(21, 7).forEach(tasks -> work(context, tasks, 500).count());
        case BURSTS -> bursts(context);
        case SHUFFLE_THEN_BURST -> shuffleThenBurst(context);
      }
    }
  }

  private static void sql(SparkSession spark) {
    spark.conf().set("spark.sql.shuffle.partitions", 8);
    spark
        .sql(
            """
            select max(total) from (
              select key, sum(length(sha2(cast(a.id + b.id as string), 256))) as total
              from (select id, id % 500000 as key from range(0, 16000000, 1, 16)) a
              join (select id, id as key from range(0, 2000000, 1, 4)) b using (key)
              group by key)""")
        .collectAsList();
  }

  private static void bursts(JavaSparkContext context) {
    work(context, 48, 1000).count();
    sleepUninterruptibly(Duration.ofSeconds(15));
    work(context, 100, 20).count();
  }

  private static void shuffleThenBurst(JavaSparkContext context) throws IOException {
    awaitExecutors(context, count -> count > 0);
    awaitExecutors(context, count -> count == 0);
    JavaPairRDD<Integer, Integer> shuffled =
        work(context, 1, 0).mapToPair(i -> new Tuple2<>(i, i)).reduceByKey(Integer::sum);
    shuffled.count();
    // The work looks long until a second executor has joined in.
    String seen = Files.createTempDirectory(Path.of("").toAbsolutePath(), "seen").toString();
    work(context, BURST_TASKS, 0)
        .foreach(
            i -> {
              Files.writeString(Path.of(seen, SparkEnv.get().executorId()), "");
              try (Stream<Path> executors = Files.list(Path.of(seen))) {
                sleepUninterruptibly(Duration.ofSeconds(executors.count() < 2 ? 2 : 0));
              }
            });
    awaitExecutors(context, count -> count < 2);
    // Long enough for the policy to release the other one too, if it wrongly would.
    sleepUninterruptibly(Duration.ofSeconds(2));
    shuffled.count();
  }

  private static void awaitExecutors(JavaSparkContext context, Predicate<Integer> isReached) {
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> context.sc().getExecutorIds().size(), isReached);
  }

  private static JavaRDD<Integer> work(JavaSparkContext context, int tasks, long millisEach) {
    return context
        .parallelize(IntStream.range(0, tasks).boxed().toList(), tasks)
        .map(
            i -> {
              sleepUninterruptibly(Duration.ofMillis(millisEach));
              return i;
            });
  }
}
