package dev.bellows.execution;

/** One task, on all cores of the application's only executor. */
public record AllCores() implements Fusion {
  @Override
  public String toString() {
    return "one task on all cores";
  }
}
