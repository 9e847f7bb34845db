package dev.bellows.lake.kafka;

import java.io.Serializable;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;

/**
 * The leader epochs at the two ends of a span that was read.
 *
 * @param first that of its first record. Markers and aborted records do not count, since the
 *     position before them may have the epoch of the record that follows them.
 */
public record Epochs(int first, int last) implements Serializable {
  /** Kafka's own number for an epoch that is not known. */
  public static final int UNKNOWN = -1;

  Epochs then(Epochs next) {
    return new Epochs(first == UNKNOWN ? next.first : first, next.last);
  }

  /** A span with no records keeps the epoch of its start, for the next record to be held to. */
  public int lastAfter(Position start) {
    return last == UNKNOWN ? UNKNOWN : Math.max(last, start.epoch());
  }

  /** Epochs only rise along a log, so a span that starts in an earlier one is of another log. */
  public Optional<String> lostBefore(TopicPartition partition, Position start) {
    return first != UNKNOWN && first < start.epoch()
        ? Optional.of(Truncations.someBelow(start.offset()) + " of " + partition)
        : Optional.empty();
  }
}
