package dev.bellows.engine.plan;

import java.util.Set;

/** The functions of the engine's Substrait extension that exist only over a window, as in SQL. */
public enum WindowFunction {
  ROW_NUMBER,
  RANK,
  DENSE_RANK,
  PERCENT_RANK,
  CUME_DIST,
  NTILE,
  LEAD,
  LAG,
  FIRST_VALUE,
  LAST_VALUE,
  NTH_VALUE;

  /** Whether its result depends on the order of rows that tie. */
  public boolean tellsPeersApart() {
    return !Set.of(RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST).contains(this);
  }

  public boolean ignoresFrame() {
    return !Set.of(FIRST_VALUE, LAST_VALUE, NTH_VALUE).contains(this);
  }
}
