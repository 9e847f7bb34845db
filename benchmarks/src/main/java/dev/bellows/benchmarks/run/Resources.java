package dev.bellows.benchmarks.run;

import dev.bellows.benchmarks.suite.Storage;

/**
 * What every engine is given.
 *
 * @param megabytes heap and native memory together
 * @param pluginHeapMegabytes the part of that which is heap for Comet and Bellows
 * @param executors how many JVMs share the cores and memory; 0 is local mode
 */
public record Resources(
    int cores,
    long megabytes,
    long pluginHeapMegabytes,
    int shufflePartitions,
    int executors,
    Storage storage) {
  /** Local mode over local files. */
  public Resources(int cores, long megabytes, int shufflePartitions) {
    this(cores, megabytes, megabytes * 4 / 14, shufflePartitions, 0, new Storage.Local());
  }

  /** What each JVM that runs tasks has of a total. */
  public long share(long total) {
    return total / Math.max(1, executors);
  }
}
