package dev.bellows.json;

/** Within these, no Spark's Jackson refuses a record, unless an option lowers its limits. */
public final class JsonLimits {
  public static final int MAX_DEPTH = 200;

  /** Jackson limits the characters of one string, and a record's bytes are at least as many. */
  public static final int MAX_BYTES = 5_000_000;

  private JsonLimits() {}
}
