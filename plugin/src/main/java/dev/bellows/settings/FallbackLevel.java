package dev.bellows.settings;

/** How much stays on Spark along with an operator that the engine cannot run. */
public enum FallbackLevel {
  /** Whatever would lose more to conversions than it gains. */
  AUTO,
  /** As little as can be. */
  OPERATOR,
  STAGE,
  QUERY
}
