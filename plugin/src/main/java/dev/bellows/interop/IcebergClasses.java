package dev.bellows.interop;

/** Iceberg is optional, and may be in a class loader that Bellows cannot see. */
public final class IcebergClasses {
  public static final String PACKAGE = "org.apache.iceberg.spark.source.";

  private IcebergClasses() {}

  /** Only once this holds may code that names Iceberg's classes run. */
  public static boolean is(Class<?> type, String name) {
    return Members.isVisibleClass(type, PACKAGE + name);
  }
}
