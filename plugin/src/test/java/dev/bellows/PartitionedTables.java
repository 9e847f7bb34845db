package dev.bellows;

import static dev.bellows.LocalSpark.spark;

import java.nio.file.Path;

/** Parquet tables in a folder for each value of some columns. */
final class PartitionedTables {
  private PartitionedTables() {}

  static void table(String name, String query, String... partitionColumns) {
    Path folder = LocalSpark.newFolder().resolve("table");
    spark().sql(query).write().partitionBy(partitionColumns).parquet(folder.toString());
    LocalSpark.view(name, folder);
  }
}
