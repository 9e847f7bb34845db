package dev.bellows.benchmarks;

import org.apache.spark.sql.classic.SparkSession;

/** A small Spark without the plug-in. */
public final class PlainSpark {
  private PlainSpark() {}

  public static SparkSession start() {
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.sql.shuffle.partitions", 2)
        .getOrCreate();
  }
}
