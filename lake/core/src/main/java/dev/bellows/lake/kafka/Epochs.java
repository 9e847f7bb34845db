package dev.bellows.lake.kafka;

import java.io.Serializable;

/** The leader epochs at the two ends of a span that was read. */
public record Epochs(int first, int last) implements Serializable {
  /** Kafka's own number for an epoch that is not known. */
  public static final int UNKNOWN = -1;
}
