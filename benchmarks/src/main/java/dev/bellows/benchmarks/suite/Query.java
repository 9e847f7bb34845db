package dev.bellows.benchmarks.suite;

/** One timed piece of a suite, and one row of its report. */
public record Query(String name) {
  @Override
  public String toString() {
    return name;
  }
}
