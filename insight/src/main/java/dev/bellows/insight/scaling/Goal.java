package dev.bellows.insight.scaling;

/** What a cluster's size is chosen for. */
public sealed interface Goal {
  /** The smallest cluster that is within a tenth of the shortest time. */
  record Balance() implements Goal {}

  /** The smallest cluster that ends in time. */
  record Deadline(long millis) implements Goal {}

  /** The fastest cluster that costs no more. */
  record Budget(double coreHours) implements Goal {}
}
