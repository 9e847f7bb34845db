package dev.bellows.lake.kafka;

/**
 * Where reading goes on in a partition.
 *
 * @param epoch the leader epoch in which the offset before was written, or {@link Epochs#UNKNOWN}
 */
public record Position(long offset, int epoch) {}
