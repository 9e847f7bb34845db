package dev.bellows.cli.sql;

import java.util.OptionalInt;

/** How to run a script and what to print. */
public record RunOptions(
    OutputFormat format, OptionalInt maxRows, Compare compare, boolean explain, boolean substrait) {

  /** Whether each query also runs on plain Spark. */
  public enum Compare {
    NO,
    COLD,
    /** Each side first runs untimed; otherwise the first one pays for loading Spark's code. */
    WARM
  }
}
