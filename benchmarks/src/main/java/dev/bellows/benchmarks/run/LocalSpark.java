package dev.bellows.benchmarks.run;

import org.apache.spark.sql.classic.SparkSession;

/** Starts Spark in local mode, alone or with a plug-in. */
final class LocalSpark {
  private LocalSpark() {}

  static SparkSession start(Engine engine, Resources resources) {
    SparkSession.Builder builder =
        SparkSession.builder()
            .appName("bench-" + engine)
            .master("local[" + resources.cores() + "]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.sql.shuffle.partitions", resources.shufflePartitions());
    engine.settings(resources).forEach(builder::config);
    return builder.getOrCreate();
  }
}
