package dev.bellows.execution;

import dev.bellows.scan.TableScan;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.execution.SparkPlan;

/** Each task reads its share of the largest scan, and the other scans whole. */
public record Shares(int tasks) implements Fusion {
  /** The position of the scan that is shared. */
  public static int largest(List<SparkPlan> scans) {
    return IntStream.range(0, scans.size())
        .boxed()
        .max(Comparator.comparingLong(position -> TableScan.of(scans.get(position)).bytes()))
        .orElseThrow();
  }

  @Override
  public String toString() {
    return tasks == 1 ? "one task" : tasks + " tasks sharing the largest scan";
  }
}
