package dev.bellows.benchmarks.suite;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.io.IOException;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** Where Spark's engines find a suite's tables. */
@JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
public interface Storage {
  /** What reports call it. */
  String title();

  /** What Spark needs to reach it. */
  default Map<String, String> settings() {
    return Map.of();
  }

  /** Copies the generated tables there, unless it has them. */
  void load(SparkSession spark, SuiteData data) throws IOException;

  void registerViews(SparkSession spark, SuiteData data);

  /** The Parquet files as they were generated. */
  record Local() implements Storage {
    @Override
    public String title() {
      return "local files";
    }

    @Override
    public void load(SparkSession spark, SuiteData data) {}

    @Override
    public void registerViews(SparkSession spark, SuiteData data) {
      data.registerViews(spark);
    }
  }
}
