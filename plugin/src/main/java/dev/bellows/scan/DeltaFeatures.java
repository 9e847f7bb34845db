package dev.bellows.scan;

import dev.bellows.engine.plan.UnsupportedPlanException;
import java.util.List;

/**
 * The table features of Delta's protocol that ask something of a reader, and have been examined.
 */
public final class DeltaFeatures {
  /** Some concern only the log, which Delta reads. A column of variants is refused by its type. */
  public static final List<String> READ =
      List.of(
          "catalogManaged",
          "columnMapping",
          "deletionVectors",
          "timestampNtz",
          "typeWidening",
          "typeWidening-preview",
          "v2Checkpoint",
          "vacuumProtocolCheck",
          "variantShredding",
          "variantShredding-preview",
          "variantType",
          "variantType-preview");

  private DeltaFeatures() {}

  static void check(List<String> readerFeatures) {
    for (String feature : readerFeatures) {
      if (READ.stream().noneMatch(feature::equalsIgnoreCase)) {
        throw new UnsupportedPlanException("Delta's table feature " + feature);
      }
    }
  }
}
