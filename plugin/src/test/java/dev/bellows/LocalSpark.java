package dev.bellows;

import dev.bellows.interop.Scala;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.spark.SparkConf;
import org.apache.spark.package$;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** The application that tests share, with the plug-in on, and its Parquet tables. */
public final class LocalSpark {
  public static final Map<String, String> PLAIN = Map.of("spark.bellows.enabled", "false");

  private static SparkSession session;

  private LocalSpark() {}

  public static SparkConf conf() {
    return new SparkConf()
        .setMaster("local[2]")
        .set("spark.plugins", BellowsPlugin.class.getName())
        .set("spark.driver.host", "127.0.0.1")
        .set("spark.driver.bindAddress", "127.0.0.1")
        .set("spark.ui.enabled", "false")
        .set("spark.sql.ui.explainMode", "simple")
        .set("spark.sql.artifact.isolation.enabled", "false")
        .set("spark.hadoop.parquet.hadoop.vectored.io.enabled", "false")
        // These three are the defaults from Spark 4.
        .set("spark.sql.ansi.enabled", "true")
        .set("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED")
        .set("spark.sql.parquet.int96RebaseModeInWrite", "CORRECTED")
        .set("spark.sql.shuffle.partitions", "3")
        .set("spark.sql.session.timeZone", "America/Los_Angeles")
        .set("spark.sql.warehouse.dir", newFolder().toString());
  }

  public static SparkConf withIceberg(SparkConf conf, String catalog, String warehouse) {
    String prefix = "spark.sql.catalog." + catalog;
    return conf.set(
            "spark.sql.extensions",
            "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
        .set(prefix, "org.apache.iceberg.spark.SparkCatalog")
        .set(prefix + ".type", "hadoop")
        .set(prefix + ".warehouse", warehouse);
  }

  /** Delta in the session's own catalog, and Iceberg in the catalog {@code lake}. */
  public static SparkConf withDeltaAndIceberg(SparkConf conf) {
    withIceberg(conf, "lake", newFolder().toString());
    return conf.set(
            "spark.sql.extensions",
            "io.delta.sql.DeltaSparkSessionExtension," + conf.get("spark.sql.extensions"))
        .set("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
        // Each look at a table's log would take 50 tasks.
        .set("spark.databricks.delta.snapshotPartitions", "1");
  }

  public static boolean isSpark3() {
    return package$.MODULE$.SPARK_VERSION().startsWith("3.");
  }

  public static SparkSession spark() {
    if (session == null) {
      session = SparkSession.builder().config(conf()).getOrCreate();
      dropHadoopDefaults();
    }
    return session;
  }

  /** Runs in an application of its own. The shared one's tables are gone afterwards. */
  public static void inApplication(SparkConf conf, Runnable test) {
    try {
      restart(conf);
      test.run();
    } finally {
      stop();
    }
  }

  public static <T> T with(Map<String, String> settings, Supplier<T> action) {
    Map<String, String> before = Scala.map(spark().conf().getAll());
    settings.forEach(spark().conf()::set);
    try {
      return action.get();
    } finally {
      for (String key : settings.keySet()) {
        if (before.containsKey(key)) {
          spark().conf().set(key, before.get(key));
        } else {
          spark().conf().unset(key);
        }
      }
    }
  }

  /** Stores a query's result as Parquet, a file for each of its partitions, under a view. */
  public static Path table(String name, String query) {
    return table(name, spark().sql(query));
  }

  public static Path table(String name, String schema, List<Row> rows) {
    return table(name, spark().createDataFrame(rows, StructType.fromDDL(schema)));
  }

  public static Path table(String name, Dataset<Row> rows) {
    Path folder = newFolder().resolve("table");
    with(
        PLAIN,
        () -> {
          rows.write().parquet(folder.toString());
          return folder;
        });
    view(name, folder);
    return folder;
  }

  public static void view(String name, Path folder) {
    spark().read().parquet(folder.toString()).createOrReplaceTempView(name);
  }

  public static Path newFolder() {
    try {
      Path parent = Files.createDirectories(Path.of("target", "test-data").toAbsolutePath());
      return Files.createTempDirectory(parent, "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Starts an application that lasts until {@link #stop}. */
  public static void restart(SparkConf conf) {
    stop();
    session = SparkSession.builder().config(conf).getOrCreate();
  }

  public static void stop() {
    if (session != null) {
      session.stop();
      session = null;
    }
  }

  /**
   * Each scan compresses Hadoop's thousand default settings one by one, to send them to its tasks.
   */
  public static void dropHadoopDefaults() {
    Configuration hadoop = session.sparkContext().hadoopConfiguration();
    for (Map.Entry<String, String> setting : new JobConf()) {
      if (setting.getValue().equals(hadoop.getRaw(setting.getKey()))) {
        hadoop.unset(setting.getKey());
      }
    }
  }
}
