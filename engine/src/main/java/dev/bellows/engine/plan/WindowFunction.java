package dev.bellows.engine.plan;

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
  NTH_VALUE
}
