package dev.bellows.scaling;

import dev.bellows.insight.scaling.Demand;
import java.util.Optional;
import org.apache.spark.SparkConf;
import org.apache.spark.internal.config.ConfigBuilder;
import org.apache.spark.internal.config.ConfigEntry;

/** The switch of the live policy. Its bounds are those of Spark's own dynamic allocation. */
final class ScalingSettings {
  private static final String KEY = "spark.bellows.scaling.enabled";
  private static final String MIN = "spark.dynamicAllocation.minExecutors";
  private static final String MAX = "spark.dynamicAllocation.maxExecutors";
  private static final String INSTANCES = "spark.executor.instances";
  private static final String CORES = "spark.executor.cores";
  private static final String MAX_CORES = "spark.cores.max";

  private static final ConfigEntry<Object> ENABLED =
      new ConfigBuilder(KEY)
          .doc("Whether Bellows asks for executors by the remaining work, and releases idle ones.")
          .booleanConf()
          .createWithDefault(false);

  private ScalingSettings() {}

  /** Gives nothing if the policy is off, and fails if the settings contradict it. */
  static Optional<Demand.Bounds> bounds(SparkConf conf) {
    if (!(Boolean) conf.get(ENABLED)) {
      return Optional.empty();
    }
    if (conf.getBoolean("spark.dynamicAllocation.enabled", false)) {
      throw new IllegalArgumentException(
          KEY + " replaces spark.dynamicAllocation.enabled. Set only one of them.");
    }
    Demand.Bounds bounds = new Demand.Bounds(conf.getInt(MIN, 0), conf.getInt(MAX, 0));
    if (bounds.min() < 0 || bounds.max() < Math.max(1, bounds.min())) {
      throw new IllegalArgumentException(
          "%s needs %s, of at least 1, and %s from 0 to that.".formatted(KEY, MAX, MIN));
    }
    return Optional.of(bounds);
  }

  /** Keeps the executors that the cluster manager starts unasked within the bounds too. */
  static void startWithin(Demand.Bounds bounds, SparkConf conf) {
    int first = Math.max(bounds.min(), Math.min(bounds.max(), conf.getInt(INSTANCES, 1)));
    conf.set(INSTANCES, String.valueOf(first));
    if (conf.get("spark.master", "").matches("spark://.*|local-cluster.*")) {
      if (!conf.contains(CORES)) {
        throw new IllegalArgumentException(KEY + " needs " + CORES + " on a standalone cluster.");
      }
      // A standalone master gives an application all the cores that it may have.
      long most = (long) bounds.max() * conf.getInt(CORES, 1);
      conf.set(
          MAX_CORES, String.valueOf(Math.min(most, conf.getInt(MAX_CORES, Integer.MAX_VALUE))));
    }
  }
}
