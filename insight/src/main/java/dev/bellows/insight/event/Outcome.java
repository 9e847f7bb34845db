package dev.bellows.insight.event;

import java.util.Optional;
import java.util.stream.Stream;

/** How a task ended. The reason is empty for a success. */
public record Outcome(Kind kind, String reason) {
  public static final Outcome SUCCESS = new Outcome(Kind.SUCCEEDED, "");
  public static final Outcome KILLED = new Outcome(Kind.KILLED, "");
  public static final Outcome RESUBMITTED =
      new Outcome(Kind.RESUBMITTED, "its output was lost with its executor");

  public enum Kind {
    SUCCEEDED,
    FAILED,
    /** Spark no longer needed it, as when a speculative copy won. */
    KILLED,
    /** It had succeeded, and so is reported for the second time. */
    RESUBMITTED
  }

  /** Python puts the error on the last line of its traceback, and Java on the first. */
  public static Outcome exception(String className, String message) {
    Stream<String> lines = message.strip().lines();
    Optional<String> line =
        message.contains("Traceback (most recent call last)")
            ? lines.reduce((earlier, later) -> later)
            : lines.findFirst();
    return failure(className + line.map(text -> ": " + text).orElse(""));
  }

  public static Outcome executorLost(String cause) {
    return failure("its executor was lost: " + cause);
  }

  public static Outcome fetchFailed(String executor) {
    return failure("it could not fetch shuffle data from executor " + executor);
  }

  public static Outcome failure(String reason) {
    return new Outcome(Kind.FAILED, reason);
  }
}
