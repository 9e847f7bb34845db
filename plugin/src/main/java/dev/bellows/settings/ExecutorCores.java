package dev.bellows.settings;

import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerExecutorAdded;
import org.apache.spark.util.Utils;

/**
 * The cores that an executor was given. Without {@code spark.executor.cores}, YARN and Kubernetes
 * give it one, and a standalone cluster those that its worker has free.
 */
public final class ExecutorCores {
  private static final String ASKED = "spark.executor.cores";

  /** Not a setting. An executor's own cores, and on the driver those of the largest so far. */
  private static final String GIVEN = "spark.bellows.internal.executorCores";

  /** Every cluster manager starts an executor with this argument. */
  private static final Pattern ARGUMENT = Pattern.compile("ExecutorBackend .*?--cores (\\d+)");

  private ExecutorCores() {}

  /** Call it before the first executor is requested. */
  public static void watchOnDriver(SparkContext context) {
    SparkConf conf = context.conf();
    // A context may restart from an old configuration.
    conf.remove(GIVEN);
    if (!Utils.isLocalMaster(conf) && !conf.contains(ASKED)) {
      context.addSparkListener(
          new SparkListener() {
            @Override
            public void onExecutorAdded(SparkListenerExecutorAdded added) {
              int cores = Math.max(added.executorInfo().totalCores(), conf.getInt(GIVEN, 1));
              conf.set(GIVEN, String.valueOf(cores));
            }
          });
    }
  }

  public static void noteOnExecutor(SparkConf conf) {
    Matcher argument = ARGUMENT.matcher(System.getProperty("sun.java.command", ""));
    if (argument.find()) {
      conf.set(GIVEN, argument.group(1));
    }
  }

  /** Empty on the driver of a standalone cluster, until an executor has joined. */
  static OptionalInt of(SparkConf conf) {
    String master = conf.get("spark.master", "");
    if (Utils.isLocalMaster(conf)) {
      return OptionalInt.of(SparkContext$.MODULE$.numDriverCores(master));
    }
    boolean hasOneByDefault = master.equals("yarn") || master.startsWith("k8s:");
    return conf.contains(GIVEN) || conf.contains(ASKED) || hasOneByDefault
        ? OptionalInt.of(conf.getInt(GIVEN, conf.getInt(ASKED, 1)))
        : OptionalInt.empty();
  }
}
