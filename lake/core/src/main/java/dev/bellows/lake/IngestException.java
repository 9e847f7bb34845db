package dev.bellows.lake;

import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A failure that another attempt would not cure. Its message tells the user what to do. */
public final class IngestException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public IngestException(String message) {
    super(message);
  }

  public IngestException(String message, Throwable cause) {
    super(message, cause);
  }

  /** Engines wrap what their jobs throw. */
  public static Optional<IngestException> within(Throwable failure) {
    return causes(failure)
        .filter(IngestException.class::isInstance)
        .map(IngestException.class::cast)
        .findFirst();
  }

  /** The first line of the innermost message. */
  public static String rootMessage(Throwable failure) {
    return causes(failure)
        .flatMap(
            cause -> Stream.ofNullable(cause.getMessage()).flatMap(text -> text.lines().limit(1)))
        .reduce((outer, inner) -> inner)
        .orElseGet(failure::toString);
  }

  private static Stream<Throwable> causes(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause);
  }
}
