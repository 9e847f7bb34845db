package dev.bellows.translate;

import org.apache.spark.sql.catalyst.expressions.Cast;

/** Casts. */
final class CastFunctions {
  private CastFunctions() {}

  static void addTo(FunctionEntries table) {
    table.add(Cast.class).engine(Arithmetic::cast).cannotFailIf(Failures::castsSafely);
  }
}
