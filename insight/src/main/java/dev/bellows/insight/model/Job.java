package dev.bellows.insight.model;

import java.util.Optional;

/** One of Spark's jobs. Its query is {@link Event#NONE} if it is RDD code. */
public record Job(int id, String name, long queryId, Span span, Optional<String> failure) {
  /** AQE cancels the jobs that it no longer needs, and Spark reports those as failed too. */
  public boolean hasFailed() {
    return failure.filter(message -> !message.contains("cancelled")).isPresent();
  }
}
