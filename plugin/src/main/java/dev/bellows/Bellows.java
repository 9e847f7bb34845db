package dev.bellows;

import dev.bellows.index.IndexBuilder;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;

/**
 * Helpers for jobs. They work with or without the plug-in. The forms that take a list are for
 * PySpark.
 */
public final class Bellows {
  private Bellows() {}

  /**
   * Keeps one row for each combination of values, with all its columns as they were.
   *
   * @param paths columns, fields of structs ({@code b.c1}) and entries of maps ({@code m.1}). A
   *     step with a dot in it goes in backticks. With no paths, all columns count.
   * @throws IllegalArgumentException naming a path that the rows do not have
   */
  public static <T> Dataset<T> dropDuplicates(Dataset<T> rows, String... paths) {
    return dropDuplicates(rows, List.of(paths));
  }

  /** As {@link #dropDuplicates(Dataset, String...)}. */
  public static <T> Dataset<T> dropDuplicates(Dataset<T> rows, List<String> paths) {
    if (paths.isEmpty()) {
      return rows.dropDuplicates();
    }
    String prefix = "key_" + UUID.randomUUID().toString().replace('-', '_') + "_";
    Map<String, Column> keys = new LinkedHashMap<>();
    paths.forEach(path -> keys.put(prefix + keys.size(), ColumnPath.resolve(rows, path)));
    String[] names = keys.keySet().toArray(String[]::new);
    return rows.withColumns(keys).dropDuplicates(names).drop(names).as(rows.encoder());
  }

  /**
   * Builds a Bloom filter index on columns of the Parquet table in a folder, in place of any that
   * it has.
   *
   * @throws IllegalArgumentException naming a folder or column that cannot be indexed
   */
  public static void buildIndex(SparkSession spark, String folder, String... columns)
      throws IOException {
    buildIndex(spark, folder, List.of(columns));
  }

  /** As {@link #buildIndex(SparkSession, String, String...)}. */
  public static void buildIndex(SparkSession spark, String folder, List<String> columns)
      throws IOException {
    new IndexBuilder(spark, folder).build(columns);
  }

  /**
   * Adds the table's new and changed files to its index.
   *
   * @throws IllegalArgumentException if it has none
   */
  public static void refreshIndex(SparkSession spark, String folder) throws IOException {
    new IndexBuilder(spark, folder).refresh();
  }

  /** Removes the table's index, if it has one. */
  public static void dropIndex(SparkSession spark, String folder) throws IOException {
    new IndexBuilder(spark, folder).drop();
  }
}
