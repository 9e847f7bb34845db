package dev.bellows.benchmarks.suite;

import org.apache.spark.sql.SparkSession;

/**
 * Unpartitioned tables that Iceberg writes with its defaults, beside the generated files.
 *
 * @param deletes whether vectors delete 2% of their rows
 */
public record IcebergStorage(boolean deletes) implements Storage {
  private static final String WITH_VECTORS =
      " TBLPROPERTIES ('format-version' = '3', 'write.delete.mode' = 'merge-on-read')";

  @Override
  public String title() {
    return "Iceberg tables" + (deletes ? " with deletion vectors" : "");
  }

  @Override
  public void load(SparkSession spark, SuiteData data) {
    String catalog = openCatalog(spark, data);
    data.registerViews(spark);
    for (String table : data.suite().tableNames()) {
      String name = catalog + "." + table;
      // Creating a table from a query is one commit, so one that exists is whole.
      if (!spark.catalog().tableExists(name)) {
        spark.sql(
            "CREATE TABLE "
                + name
                + (deletes
                    ? WITH_VECTORS + " AS " + DeletedRows.withCopies(table)
                    : " AS TABLE " + table));
      }
      if (deletes) {
        DeletedRows.deleteCopies(spark, name);
      }
    }
  }

  @Override
  public void registerViews(SparkSession spark, SuiteData data) {
    String catalog = openCatalog(spark, data);
    for (String table : data.suite().tableNames()) {
      spark.table(catalog + "." + table).drop(DeletedRows.FLAG).createOrReplaceTempView(table);
    }
  }

  private String openCatalog(SparkSession spark, SuiteData data) {
    String name = "scale_" + SuiteData.label(data.scale()).replace('.', '_');
    String key = "spark.sql.catalog." + name;
    spark.conf().set(key, "org.apache.iceberg.spark.SparkCatalog");
    spark.conf().set(key + ".type", "hadoop");
    spark
        .conf()
        .set(
            key + ".warehouse",
            data.directory().resolve(deletes ? "iceberg-deletes" : "iceberg").toString());
    return name;
  }
}
