package dev.bellows.lake.kafka;

import java.io.Serializable;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;

/** The leader epochs at the two ends of a span that was read. */
public record Epochs(int first, int last) implements Serializable {
  /** Kafka's own number for an epoch that is not known. */
  public static final int UNKNOWN = -1;

  /** Epochs only rise along a log, so a span that starts in an earlier one is of another log. */
  public Optional<String> lostBefore(TopicPartition partition, Position start) {
    return first != UNKNOWN && first < start.epoch()
        ? Optional.of(Truncations.someBelow(start.offset()) + " of " + partition)
        : Optional.empty();
  }
}
