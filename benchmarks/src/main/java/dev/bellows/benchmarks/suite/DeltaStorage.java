package dev.bellows.benchmarks.suite;

import java.util.Map;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;

/**
 * Unpartitioned tables that Delta writes with its defaults, beside the generated files.
 *
 * @param deletes whether vectors delete 2% of their rows
 */
public record DeltaStorage(boolean deletes) implements Storage {
  @Override
  public String title() {
    return "Delta tables" + (deletes ? " with deletion vectors" : "");
  }

  @Override
  public Map<String, String> settings() {
    return Map.of(
        "spark.sql.extensions",
        "io.delta.sql.DeltaSparkSessionExtension",
        "spark.sql.catalog.spark_catalog",
        "org.apache.spark.sql.delta.catalog.DeltaCatalog");
  }

  @Override
  public void load(SparkSession spark, SuiteData data) {
    data.registerViews(spark);
    for (String table : data.suite().tableNames()) {
      // Creating a table from a query is one commit, so one that exists is whole.
      (deletes ? spark.sql(DeletedRows.withCopies(table)) : spark.table(table))
          .write()
          .format("delta")
          .option("delta.enableDeletionVectors", deletes)
          .mode(SaveMode.Ignore)
          .save(folder(data, table));
      if (deletes) {
        DeletedRows.deleteCopies(spark, name(data, table));
      }
    }
  }

  @Override
  public void registerViews(SparkSession spark, SuiteData data) {
    for (String table : data.suite().tableNames()) {
      spark.table(name(data, table)).drop(DeletedRows.FLAG).createOrReplaceTempView(table);
    }
  }

  private String name(SuiteData data, String table) {
    return "delta.`" + folder(data, table).replace("`", "``") + "`";
  }

  private String folder(SuiteData data, String table) {
    return data.directory().resolve(deletes ? "delta-deletes" : "delta").resolve(table).toString();
  }
}
