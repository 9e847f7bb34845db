package dev.bellows.engine.plan;

/** Whether a run may take shortcuts that fail on some inputs. */
public enum Tactic {
  /**
   * Decimals that might need over 18 digits are tried in 64 bits, which is about three times as
   * fast. The first row of each group is found by an aggregate, which cannot spill all that it
   * holds. A list that may have repeats keeps them all, unless its input is large.
   */
  OPTIMISTIC,
  CAUTIOUS
}
