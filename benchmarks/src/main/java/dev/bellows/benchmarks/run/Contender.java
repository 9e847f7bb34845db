package dev.bellows.benchmarks.run;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** An engine with one choice of settings: one column of the benchmark's table. */
public enum Contender {
  SPARK,
  COMET,
  COMET_TUNED,
  DUCKDB,
  BELLOWS,
  BELLOWS_ONE_SETTING,
  BELLOWS_UNFUSED;

  public boolean isBellows() {
    return this == BELLOWS || this == BELLOWS_ONE_SETTING || this == BELLOWS_UNFUSED;
  }

  public boolean isComet() {
    return this == COMET || this == COMET_TUNED;
  }

  /** The engine's share of the total memory that is Java heap. The rest is for native code. */
  public long heapMegabytes(Resources resources) {
    return switch (this) {
      case SPARK -> resources.megabytes();
      case DUCKDB -> resources.megabytes() / 14;
      default -> resources.pluginHeapMegabytes();
    };
  }

  long nativeMegabytes(Resources resources) {
    return resources.megabytes() - heapMegabytes(resources);
  }

  /** The settings that tell this engine from the others. */
  public Map<String, String> settings(Resources resources) {
    String nativeMemory = resources.share(nativeMegabytes(resources)) + "m";
    Map<String, String> offHeap =
        Map.of("spark.memory.offHeap.enabled", "true", "spark.memory.offHeap.size", nativeMemory);
    return switch (this) {
      case SPARK -> Map.of();
      case COMET ->
          merge(
              offHeap,
              Map.of(
                  "spark.plugins", "org.apache.spark.CometPlugin",
                  "spark.shuffle.manager",
                      "org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager"));
      case COMET_TUNED ->
          merge(
              COMET.settings(resources),
              Map.of(
                  "spark.comet.exec.forceShuffledHashJoin", "true",
                  "spark.comet.exec.join.dynamicFilter.enabled", "true"));
      case DUCKDB ->
          Map.of(
              "threads",
              String.valueOf(resources.cores()),
              "memory_limit",
              nativeMegabytes(resources) + "MiB",
              "autoinstall_known_extensions",
              "false",
              "autoload_known_extensions",
              "false");
      case BELLOWS_ONE_SETTING -> Map.of("spark.plugins", "dev.bellows.BellowsPlugin");
      case BELLOWS -> merge(BELLOWS_ONE_SETTING.settings(resources), offHeap);
      case BELLOWS_UNFUSED ->
          merge(BELLOWS.settings(resources), Map.of("spark.bellows.fuse", "never"));
    };
  }

  private static Map<String, String> merge(Map<String, String> base, Map<String, String> more) {
    Map<String, String> merged = new HashMap<>(base);
    merged.putAll(more);
    return merged;
  }

  /** The name on the command line and in reports. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
