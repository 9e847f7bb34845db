package dev.bellows.benchmarks.rules;

/**
 * One workload with its rule off and on.
 *
 * @param fired {@code explain()} names the rule when it is on, and only then
 * @param equal both sides gave plain Spark's answer
 */
public record RuleResult(
    String workload, Cost spark, Cost off, Cost on, boolean fired, boolean equal) {
  /** The median of several runs, by time. */
  public record Cost(
      double seconds, double planningSeconds, long bytesScanned, long bytesShuffled) {}
}
