package dev.bellows.cli.sql;

import dev.bellows.BellowsPlugin;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.classic.SparkSession;

/** Starts Spark inside this JVM, with the plug-in. */
public final class EmbeddedSpark {
  private static final String PLUGINS = "spark.plugins";

  private EmbeddedSpark() {}

  /** Without the plug-in. */
  public static SparkConf conf(Map<String, String> settings) {
    SparkConf conf =
        new SparkConf()
            .setAppName("bellows sql")
            .setMaster("local[*]")
            .set("spark.driver.host", "127.0.0.1")
            .set("spark.ui.enabled", "false")
            // java.sql dates and timestamps would lose the days that their calendar lacks.
            .set("spark.sql.datetime.java8API.enabled", "true");
    settings.forEach(conf::set);
    return conf;
  }

  public static SparkSession start(Map<String, String> settings) {
    SparkConf conf = conf(settings);
    // Spark drops duplicates from this list.
    conf.set(PLUGINS, BellowsPlugin.class.getName() + "," + conf.get(PLUGINS, ""));

    SparkSession spark = null;
    try {
      spark = SparkSession.builder().config(conf).getOrCreate();
      // Spark checks SQL settings on first use, where a bad one would be blamed on a table.
      var unused = spark.sessionState();
      return spark;
    } catch (Exception e) { // Spark throws checked exceptions without declaring them.
      if (spark != null) {
        spark.stop();
      }
      throw new SqlFailure("Spark cannot start", e);
    }
  }
}
