package dev.bellows.interop;

/** Delta is optional, and may be in a class loader that Bellows cannot see. */
public final class DeltaClasses {
  public static final String PACKAGE = "org.apache.spark.sql.delta.";

  private DeltaClasses() {}

  /** Only once this holds may code that names Delta's classes run. */
  public static boolean is(Class<?> type, String name) {
    return Members.isVisibleClass(type, PACKAGE + name);
  }
}
