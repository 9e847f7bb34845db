package dev.bellows.lake.run;

import dev.bellows.lake.decode.Decoding;
import dev.bellows.lake.kafka.Span;
import dev.bellows.lake.pipeline.Options;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.kafka.common.TopicPartition;

/**
 * One worker's part of a round.
 *
 * @param session a worker's consumer serves only one session
 * @param serial that of the checkpoint which will commit the round
 * @param time how long to read, if the spans last
 */
record Work(
    String session,
    int slot,
    long serial,
    Options kafka,
    Decoding decoding,
    Table table,
    Table deadLetters,
    Map<TopicPartition, Span> spans,
    Duration time)
    implements Serializable {
  static final long NO_END = Long.MAX_VALUE;
}
