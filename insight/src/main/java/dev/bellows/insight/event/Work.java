package dev.bellows.insight.event;

/**
 * The metrics of a task, or their sums over many.
 *
 * @param taskMillis from launch to finish
 * @param runMillis the part of that in which the task's own code ran
 */
public record Work(
    long taskMillis,
    long runMillis,
    long cpuNanos,
    long gcMillis,
    long inputBytes,
    long inputRecords,
    long shuffleReadBytes,
    long shuffleReadRecords,
    long shuffleWriteBytes,
    long outputBytes,
    long spilledBytes) {
  public static final Work NONE = lasting(0);

  /** For a task that died with its metrics. */
  public static Work lasting(long taskMillis) {
    return new Work(taskMillis, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
  }

  public Work plus(Work other) {
    return new Work(
        taskMillis + other.taskMillis,
        runMillis + other.runMillis,
        cpuNanos + other.cpuNanos,
        gcMillis + other.gcMillis,
        inputBytes + other.inputBytes,
        inputRecords + other.inputRecords,
        shuffleReadBytes + other.shuffleReadBytes,
        shuffleReadRecords + other.shuffleReadRecords,
        shuffleWriteBytes + other.shuffleWriteBytes,
        outputBytes + other.outputBytes,
        spilledBytes + other.spilledBytes);
  }

  public long recordsRead() {
    return inputRecords + shuffleReadRecords;
  }
}
