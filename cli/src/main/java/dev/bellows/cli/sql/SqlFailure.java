package dev.bellows.cli.sql;

/** A failure in the user's words. With a cause, the message says where and the cause says what. */
public final class SqlFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  SqlFailure(String message) {
    super(message);
  }

  SqlFailure(String place, Throwable cause) {
    super(place, cause);
  }
}
