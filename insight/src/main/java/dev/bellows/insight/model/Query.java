package dev.bellows.insight.model;

import java.util.Optional;

/**
 * One SQL execution.
 *
 * @param rootId the execution that it is part of, or its own id
 * @param nativeRun what Bellows did, if it was there
 */
public record Query(
    long id,
    long rootId,
    String description,
    Span span,
    FileCount read,
    FileCount written,
    Optional<NativeRun> nativeRun) {

  /** The bytes are 0 if Spark does not tell them, as before 3.0. */
  public record FileCount(long files, long bytes) {}
}
