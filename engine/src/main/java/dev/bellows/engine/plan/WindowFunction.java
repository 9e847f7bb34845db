package dev.bellows.engine.plan;

import static dev.bellows.engine.plan.Definition.own;
import static dev.bellows.engine.plan.Definition.standard;

import java.util.Set;

/** The functions that exist only over a window. SQL has each under the same name. */
@SuppressWarnings("ImmutableEnumChecker")
public enum WindowFunction implements EngineFunction {
  ROW_NUMBER(standard("arithmetic:row_number", "-> i64")),
  RANK(standard("arithmetic:rank", "-> i64")),
  DENSE_RANK(standard("arithmetic:dense_rank", "-> i64")),
  PERCENT_RANK(standard("arithmetic:percent_rank", "-> fp64")),
  CUME_DIST(standard("arithmetic:cume_dist", "-> fp64")),
  NTILE(standard("arithmetic:ntile", "i32 -> i32")),
  LEAD(ofValue("lead", "any1, i32, any1 -> any1")),
  LAG(ofValue("lag", "any1, i32, any1 -> any1")),
  FIRST_VALUE(ofValue("first_value", "any1 -> any1")),
  LAST_VALUE(ofValue("last_value", "any1 -> any1")),
  NTH_VALUE(ofValue("nth_value", "any1, i32 -> any1"));

  private final Definition definition;

  WindowFunction(Definition definition) {
    this.definition = definition;
  }

  @Override
  public Definition definition() {
    return definition;
  }

  /** Whether its result depends on the order of rows that tie. */
  public boolean tellsPeersApart() {
    return !Set.of(RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST).contains(this);
  }

  public boolean ignoresFrame() {
    return !Set.of(FIRST_VALUE, LAST_VALUE, NTH_VALUE).contains(this);
  }

  /** {@link Window} takes the last signature to ignore nulls. */
  private static Definition ofValue(String name, String signature) {
    return standard("arithmetic:" + name, signature)
        .or(own(signature, "As the standard's, but passes over nulls.", "nulls=IGNORE"));
  }
}
