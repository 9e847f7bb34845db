package dev.bellows.execution;

/** How the tasks of a fused fragment share its work. */
public sealed interface Fusion {
  /** One task, on all cores of the application's only executor. */
  record AllCores() implements Fusion {
    @Override
    public String toString() {
      return "one task on all cores";
    }
  }

  /**
   * Each task reads its share of one scan, and the other scans whole.
   *
   * @param scan the position of the shared scan among the fragment's scans
   */
  record Shares(int scan, int tasks) implements Fusion {
    @Override
    public String toString() {
      return tasks == 1 ? "one task" : tasks + " tasks sharing scan " + (scan + 1);
    }
  }
}
