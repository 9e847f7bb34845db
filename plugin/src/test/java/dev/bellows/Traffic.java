package dev.bellows;

import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAdder;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;

/** What tasks have read from files and written to shuffles. */
public record Traffic(long bytesRead, long bytesShuffled, long recordsRead) {
  static Traffic during(Runnable work) {
    LongAdder read = new LongAdder();
    LongAdder shuffled = new LongAdder();
    LongAdder records = new LongAdder();
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onTaskEnd(SparkListenerTaskEnd task) {
            if (task.taskMetrics() != null) {
              read.add(task.taskMetrics().inputMetrics().bytesRead());
              records.add(task.taskMetrics().inputMetrics().recordsRead());
              shuffled.add(task.taskMetrics().shuffleWriteMetrics().bytesWritten());
            }
          }
        };
    SparkContext context = LocalSpark.spark().sparkContext();
    context.addSparkListener(listener);
    try {
      work.run();
      context.listenerBus().waitUntilEmpty();
    } catch (TimeoutException e) {
      throw new AssertionError(e);
    } finally {
      context.removeSparkListener(listener);
    }
    return new Traffic(read.sum(), shuffled.sum(), records.sum());
  }
}
