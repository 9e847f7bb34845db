package dev.bellows.benchmarks.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;

/** Reads results while the only executor dies between two partitions. It fails if a check does. */
public final class LostExecutorJob {
  private static final int KEYS = 400_003;

  private LostExecutorJob() {}

  public static void main(String[] args) throws IOException {
    String folder = args[0];
    try (SparkSession spark = SparkSession.builder().getOrCreate()) {
      spark
          .range(0, 1_200_000, 1, 8)
          .selectExpr("id * 7919 % " + KEYS + " AS k", "id / 7D AS x")
          .write()
          .parquet(folder + "/numbers");
      spark.read().parquet(folder + "/numbers").createOrReplaceTempView("numbers");

      Dataset<Long> distinct = keys(spark, "SELECT DISTINCT k FROM numbers");
      List<Long> seen = new ArrayList<>();
      distinct
          .toLocalIterator()
          .forEachRemaining(
              key -> {
                if (seen.size() == KEYS / 8) {
                  loseTheExecutor(spark, folder + "/iterating");
                }
                seen.add(key);
              });
      assertThat(distinct.queryExecution().executedPlan().toString())
          .contains("one task on all cores");
      hasEachKeyOnce(seen);

      for (String query :
          List.of(
              "SELECT k FROM numbers GROUP BY k ORDER BY k",
              "SELECT k, first(x) AS x FROM numbers GROUP BY k HAVING x >= 0")) {
        String written = folder + "/written-" + query.length();
        String mark = written + "-lost";
        keys(spark, query)
            .javaRDD()
            .mapPartitions(
                rows -> {
                  if (TaskContext.getPartitionId() == 2) {
                    haltOnce(mark);
                  }
                  return rows;
                })
            .saveAsTextFile(written);
        assertThat(Path.of(mark)).as("the mark of the loss").exists();
        hasEachKeyOnce(
            spark.read().schema("k BIGINT").csv(written).as(Encoders.LONG()).collectAsList());
      }
    }
  }

  private static Dataset<Long> keys(SparkSession spark, String query) {
    return spark.sql(query).select("k").as(Encoders.LONG());
  }

  private static void hasEachKeyOnce(List<Long> keys) {
    assertThat(keys.size()).isEqualTo(KEYS);
    assertThat(keys.stream().distinct().count()).isEqualTo(KEYS);
  }

  private static void loseTheExecutor(SparkSession spark, String mark) {
    spark.range(0, 1, 1, 1).javaRDD().foreach(one -> haltOnce(mark));
    assertThat(Path.of(mark)).as("the mark of the loss").exists();
  }

  private static void haltOnce(String mark) throws IOException {
    if (new File(mark).createNewFile()) {
      Runtime.getRuntime().halt(1);
    }
  }
}
