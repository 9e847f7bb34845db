package dev.bellows.benchmarks.run;

import java.util.Locale;
import java.util.Map;
import org.apache.spark.sql.classic.SparkSession;

/** Starts Spark on this machine, alone or with a plug-in. */
final class LocalSpark {
  private LocalSpark() {}

  static SparkSession start(Contender engine, Resources resources) {
    SparkSession.Builder builder =
        SparkSession.builder()
            .appName("bench-" + engine)
            .master("local[" + resources.cores() + "]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.sql.shuffle.partitions", resources.shufflePartitions());
    engine.settings(resources).forEach(builder::config);
    resources.storage().settings().forEach(builder::config);
    if (resources.executors() > 0) {
      cluster(engine, resources).forEach(builder::config);
    }
    return builder.getOrCreate();
  }

  /** A standalone cluster, whose executors are JVMs of their own. */
  private static Map<String, String> cluster(Contender engine, Resources resources) {
    return Map.of(
        "spark.master",
        String.format(
            Locale.ROOT,
            "local-cluster[%d,%d,%d]",
            resources.executors(),
            resources.share(resources.cores()),
            resources.share(resources.megabytes())),
        "spark.executor.memory",
        resources.share(engine.heapMegabytes(resources)) + "m",
        "spark.executor.extraClassPath",
        System.getProperty("java.class.path"),
        "spark.executor.extraJavaOptions",
        WorkerLauncher.LOG_OPTION,
        "spark.cores.max",
        String.valueOf(resources.cores()),
        "spark.scheduler.minRegisteredResourcesRatio",
        "1");
  }
}
