package dev.bellows.exchange;

import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.MapOutputStatistics;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SimpleFutureAction;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.runtime.BoxedUnit;

/** Runs the writing side of a shuffle for AQE, which joins partitions into tasks by their sizes. */
final class MapStage {
  /** About what Spark's compression makes of its rows. */
  private static final double COMPRESSED_PER_ROW_BYTE = 0.5;

  private MapStage() {}

  /** AQE can cancel an action, which a future mapped from Spark's own would no longer be. */
  static SimpleFutureAction<MapOutputStatistics> submit(
      ShuffleDependency<?, ?, ?> shuffle, SQLMetric rowFormatBytes) {
    SparkContext context = shuffle.rdd().sparkContext();
    CompletableFuture<MapOutputStatistics> written = new CompletableFuture<>();
    return new SimpleFutureAction<>(
        context
            .dagScheduler()
            .submitMapStage(
                shuffle,
                sizes -> {
                  written.complete(asRows(sizes, rowFormatBytes.value()));
                  return BoxedUnit.UNIT;
                },
                context.getCallSite(),
                context.getLocalProperties()),
        written::join);
  }

  /**
   * Blocks are several times denser than Spark's rows. By their own size AQE would make tasks that
   * much larger than the user's settings mean, with hash tables far beyond the processor's cache.
   */
  private static MapOutputStatistics asRows(MapOutputStatistics blocks, long rowFormatBytes) {
    long blockBytes = Math.max(1, Arrays.stream(blocks.bytesByPartitionId()).sum());
    double factor = Math.max(1, rowFormatBytes * COMPRESSED_PER_ROW_BYTE / blockBytes);
    return new MapOutputStatistics(
        blocks.shuffleId(),
        Arrays.stream(blocks.bytesByPartitionId()).map(bytes -> (long) (bytes * factor)).toArray());
  }
}
