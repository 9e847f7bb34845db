package dev.bellows.engine.plan;

/** The aggregates of the engine's Substrait extension. They skip nulls unless noted. */
public enum AggregateFunction {
  /** Counts rows when it has no argument. */
  COUNT,
  /** Fails if the sum does not fit the declared type. */
  SUM,
  /** Keeps the low 64 bits of a sum of integers. */
  WRAPPING_SUM,
  MIN,
  MAX,
  BIT_AND,
  BIT_OR,
  BIT_XOR,
  /** These two take nulls too, and follow the order of a sorted input. */
  FIRST,
  LAST,
  /**
   * The first argument, null or not, of a row with the least or greatest second. Only a double
   * keeps the sign of its zero, and only by a second that is not a struct.
   */
  MIN_BY,
  MAX_BY,
  /** Takes nulls too, and follows the order of a sorted input. Null for no rows. */
  LIST,
  /** Takes a null too. Null for no rows. */
  DISTINCT_LIST,
  /** The sum of the squared distances from the mean. Fails unless it is finite. */
  SQUARES,
  /** From the count, mean and {@link #SQUARES} of each of several parts, those of the whole. */
  POOLED_MEAN,
  POOLED_SQUARES;

  /** Whether it takes its rows in the order of a sort beneath it. */
  public boolean followsOrder() {
    return this == FIRST || this == LAST || this == LIST;
  }
}
