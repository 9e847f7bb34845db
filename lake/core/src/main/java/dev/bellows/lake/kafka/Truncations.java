package dev.bellows.lake.kafka;

import dev.bellows.lake.pipeline.Options;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Finds the logs that were cut short below a position, even if they have grown past it since. Only
 * a new leader can do that, so the brokers are asked only about positions of an earlier epoch.
 */
final class Truncations implements AutoCloseable {
  private record Question(Position position, int leaderEpoch) {}

  private final Options kafka;
  private final Map<TopicPartition, Question> settled = new HashMap<>();
  private @Nullable KafkaConsumer<byte[], byte[]> consumer;

  Truncations(Options kafka) {
    this.kafka = kafka;
  }

  /** In each such partition, the offsets below its position that Kafka has lost. */
  Map<TopicPartition, String> below(Map<TopicPartition, Position> positions, Survey survey) {
    Map<TopicPartition, String> lost = new HashMap<>();
    Map<TopicPartition, Question> open = new HashMap<>();
    positions.forEach(
        (partition, position) -> {
          Question question =
              new Question(position, survey.epochs().getOrDefault(partition, Epochs.UNKNOWN));
          if (position.epoch() == Epochs.UNKNOWN || question.leaderEpoch() == Epochs.UNKNOWN) {
            return;
          }
          if (position.epoch() > question.leaderEpoch()) {
            lost.put(partition, someBelow(position.offset()));
          } else if (position.epoch() < question.leaderEpoch()
              && !question.equals(settled.get(partition))) {
            open.put(partition, question);
          }
        });
    while (!open.isEmpty()) {
      try {
        ask(open);
        settled.putAll(open);
        break;
      } catch (LogTruncationException e) {
        e.offsetOutOfRangePartitions()
            .forEach(
                (partition, offset) -> {
                  OffsetAndMetadata end = e.divergentOffsets().get(partition);
                  lost.put(
                      partition,
                      end == null
                          ? someBelow(offset)
                          : "offsets " + new Span(end.offset(), offset));
                  open.remove(partition);
                });
        close();
      }
    }
    survey
        .spans()
        .forEach(
            (partition, held) -> {
              Position position = positions.get(partition);
              if (position != null && position.offset() > held.until()) {
                lost.putIfAbsent(partition, "offsets " + new Span(held.until(), position.offset()));
              }
            });
    return lost;
  }

  static String someBelow(long offset) {
    return "the last offsets before " + offset;
  }

  /** Only a consumer can ask where an epoch ended. It does so before it gives a position. */
  private void ask(Map<TopicPartition, Question> questions) {
    KafkaConsumer<byte[], byte[]> asker = consumer == null ? Clients.consumer(kafka) : consumer;
    consumer = asker;
    asker.assign(questions.keySet());
    // It would skip the question for a partition whose leader it does not know yet.
    asker.endOffsets(questions.keySet());
    questions.forEach(
        (partition, question) ->
            asker.seek(
                partition,
                new OffsetAndMetadata(
                    question.position().offset(), Optional.of(question.position().epoch()), "")));
    questions.keySet().forEach(asker::position);
  }

  @Override
  public void close() {
    if (consumer != null) {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
      consumer = null;
    }
  }
}
