package dev.bellows.settings;

/** The optimizer's rules that are on or off. */
public enum Switch {
  JOIN_ORDER("joinOrder", "Join order", true),
  HASH_JOIN("hashJoin", "Hash join", true),
  DYNAMIC_FILTERS("dynamicFilters", "Dynamic filter", true),
  SCAN_ONCE("scanOnce", "Scan once", true),
  CTE_REUSE("cteReuse", "CTE reuse", true),
  ADAPTIVE_AGGREGATION("adaptiveAggregation", "Adaptive partial aggregation", true),
  EXACT_PARTITIONING("exactPartitioning", "Exact partitioning", false),
  MERGE_BROADCAST("mergeBroadcast", "Merge broadcast", true),
  DELTA_LOG("deltaLog", "Delta log in one task", true),
  BLOOM_INDEX("bloomIndex", "Bloom index", true);

  private final String key;
  private final String title;
  private final boolean onByDefault;

  Switch(String name, String title, boolean onByDefault) {
    key = OptimizerSettings.PREFIX + name;
    this.title = title;
    this.onByDefault = onByDefault;
  }

  public String key() {
    return key;
  }

  /** Its name in {@code explain()}. */
  public String title() {
    return title;
  }

  boolean isOnByDefault() {
    return onByDefault;
  }
}
