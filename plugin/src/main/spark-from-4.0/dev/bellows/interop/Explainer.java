package dev.bellows.interop;

import org.apache.spark.sql.ExtendedExplainGenerator;

/** Adds to {@code explain()}. */
public interface Explainer extends ExtendedExplainGenerator {
  /** Lists the classes that Spark calls. */
  String SETTING = "spark.sql.extendedExplainProviders";
}
