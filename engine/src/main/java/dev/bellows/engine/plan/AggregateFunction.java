package dev.bellows.engine.plan;

/** The aggregates of the engine's Substrait extension. They skip nulls. */
public enum AggregateFunction {
  /** Counts rows when it has no argument. */
  COUNT,
  /** Fails if the sum does not fit the declared type. */
  SUM,
  /** Keeps the low 64 bits of a sum of integers. */
  WRAPPING_SUM,
  MIN,
  MAX
}
