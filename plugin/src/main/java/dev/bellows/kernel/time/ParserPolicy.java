package dev.bellows.kernel.time;

import org.apache.spark.sql.internal.SQLConf;

/** The query's {@code spark.sql.legacy.timeParserPolicy}, whose class differs between Sparks. */
public final class ParserPolicy {
  private ParserPolicy() {}

  public static boolean isLegacy() {
    return name().equals("LEGACY");
  }

  /** The third policy, EXCEPTION, tries a text that fails on the legacy parser too. */
  static boolean isCorrected() {
    return name().equals("CORRECTED");
  }

  private static String name() {
    return SQLConf.get().legacyTimeParserPolicy().toString();
  }
}
