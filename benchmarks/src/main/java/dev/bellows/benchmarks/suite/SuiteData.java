package dev.bellows.benchmarks.suite;

import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.DataSource;

/** A suite's tables at one scale, each a folder written by Spark with its default settings. */
public record SuiteData(Suite suite, Path directory, double scale) {
  /** The data of one scale in its usual folder, such as {@code tpch-0.1}, under {@code root}. */
  public static SuiteData under(Path root, Suite suite, double scale) {
    Path directory = root.toAbsolutePath().resolve(suite.name() + "-" + label(scale));
    return new SuiteData(suite, directory, scale);
  }

  /** A scale as people write it: 10, not 10.0. */
  public static String label(double scale) {
    return BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
  }

  public Path folder(String table) {
    return directory.resolve(table);
  }

  public List<String> missingTables() {
    return suite.tableNames().stream()
        .filter(table -> !Files.exists(folder(table).resolve("_SUCCESS")))
        .toList();
  }

  public void write(SparkSession spark, String table) {
    suite.write(spark, this, table);
  }

  /** Makes a view of each table, which must be Parquet. */
  public void registerViews(SparkSession spark) {
    for (String table : suite.tableNames()) {
      spark
          .read()
          .option(DataSource.GLOB_PATHS_KEY(), false)
          .parquet(folder(table).toString())
          .createOrReplaceTempView(table);
    }
  }
}
