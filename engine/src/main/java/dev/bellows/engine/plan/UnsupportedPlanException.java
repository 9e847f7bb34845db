package dev.bellows.engine.plan;

/** Something that the engine cannot run exactly. The message names it, for the user to read. */
public final class UnsupportedPlanException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public UnsupportedPlanException(String what) {
    // An expected outcome of planning, so no stack trace is taken.
    super(what, null, false, false);
  }
}
