package dev.bellows.insight.event;

/**
 * One attempt of a task that has ended.
 *
 * @param index its place among the tasks of its stage
 */
public record Task(long id, int index, String executor, long launched, Work work) {
  public long millis() {
    return work.taskMillis();
  }

  public long finished() {
    return launched + millis();
  }
}
