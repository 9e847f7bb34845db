package dev.bellows.conformance;

import dev.bellows.BellowsPlugin;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.util.Utils;
import scala.jdk.javaapi.CollectionConverters;

/** Sessions of the one local application, which has the plug-in on. */
public final class Sessions {
  /** Turns the cost rule off, which would keep much of the work on such small tables on Spark. */
  public static final Map<String, String> EAGER = Map.of("spark.bellows.fallback", "operator");

  private static final SparkSession FIRST =
      SparkSession.builder()
          .master("local[2]")
          .config("spark.plugins", BellowsPlugin.class.getName())
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.driver.bindAddress", "127.0.0.1")
          .config("spark.ui.enabled", "false")
          .config("spark.sql.ui.retainedExecutions", "1")
          .config("spark.sql.ui.explainMode", "simple")
          // It would start a thread for each column of each file.
          .config("spark.hadoop.parquet.hadoop.vectored.io.enabled", "false")
          .config("spark.sql.artifact.isolation.enabled", "false")
          .config("spark.sql.warehouse.dir", newFolder().toString())
          // Unlike java.sql's dates and times, those of java.time keep every value apart.
          .config("spark.sql.datetime.java8API.enabled", "true")
          .getOrCreate();

  static {
    // Each scan compresses Hadoop's thousand default settings one by one, to send them to its
    // tasks.
    // JobConf comes first because loading it would bring them back.
    JobConf defaults = new JobConf();
    Configuration hadoop = FIRST.sparkContext().hadoopConfiguration();
    for (Map.Entry<String, String> setting : defaults) {
      if (setting.getValue().equals(hadoop.getRaw(setting.getKey()))) {
        hadoop.unset(setting.getKey());
      }
    }
  }

  private Sessions() {}

  /** A session with an empty catalog. The tables of the one before are gone. */
  public static SparkSession fresh(Map<String, String> settings) {
    SparkSession session = FIRST.newSession();
    SparkSession.setActiveSession(session);
    session.catalog().clearCache();
    session.sessionState().catalog().reset();
    settings.forEach(session.conf()::set);
    return session;
  }

  public static <T> T with(SparkSession session, Map<String, String> settings, Supplier<T> work) {
    Map<String, String> before = CollectionConverters.asJava(session.conf().getAll());
    settings.forEach(session.conf()::set);
    try {
      return work.get();
    } finally {
      for (String key : settings.keySet()) {
        if (before.containsKey(key)) {
          session.conf().set(key, before.get(key));
        } else {
          session.conf().unset(key);
        }
      }
    }
  }

  public static <T> T onPlainSpark(SparkSession session, Supplier<T> work) {
    return with(session, Map.of("spark.bellows.enabled", "false"), work);
  }

  /** It is deleted when the JVM ends. */
  public static Path newFolder() {
    return Utils.createTempDir("target", "data").toPath();
  }
}
