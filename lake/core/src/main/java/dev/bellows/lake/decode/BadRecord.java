package dev.bellows.lake.decode;

import static java.util.Objects.requireNonNull;

/** Why a record cannot be a row. It has no stack trace, since a topic may hold nothing else. */
public final class BadRecord extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int MOST_CHARACTERS = 500;

  private BadRecord(String reason) {
    super(reason, null, false, false);
  }

  static BadRecord because(String reason) {
    return new BadRecord(
        reason.length() <= MOST_CHARACTERS ? reason : reason.substring(0, MOST_CHARACTERS) + "...");
  }

  static BadRecord tooDeep(int maxDepth) {
    return because("past a limit: nested more than " + maxDepth + " deep");
  }

  public String reason() {
    return requireNonNull(getMessage());
  }
}
