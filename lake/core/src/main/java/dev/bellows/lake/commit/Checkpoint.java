package dev.bellows.lake.commit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bellows.lake.IngestException;
import dev.bellows.lake.kafka.Span;
import dev.bellows.lake.kafka.Survey;
import dev.bellows.lake.table.KafkaColumns;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.util.JsonUtil;
import org.apache.kafka.common.TopicPartition;

/**
 * What a table holds of its topics. Each commit of ingest stores one as JSON, so the names of the
 * components are a stored format.
 *
 * @param serial rises with each commit, even across a rollback
 * @param writer the one that may commit next
 * @param deadLetters those of this commit, which their own table may not have yet
 * @param rolledBack whether the dead letters may go beyond the offsets
 */
public record Checkpoint(
    int version,
    long serial,
    String writer,
    Map<String, Topic> topics,
    List<DeadFile> deadLetters,
    boolean rolledBack) {
  static final int VERSION = 1;

  /** By partition: the offset at which the table starts, and the first that it lacks. */
  public record Topic(String id, List<Long> first, List<Long> next) {}

  public record DeadFile(String location, long bytes, long records) {}

  /** A partition that was added since is read from its start. */
  public Span span(TopicPartition partition) {
    Topic topic = topics.get(partition.topic());
    return topic == null || partition.partition() >= topic.next().size()
        ? new Span(0, 0)
        : new Span(
            topic.first().get(partition.partition()), topic.next().get(partition.partition()));
  }

  /** Whether the row's record was read before this checkpoint. */
  public boolean covers(Record row) {
    return !KafkaColumns.areSet(row)
        || KafkaColumns.offsetOf(row) < span(KafkaColumns.partitionOf(row)).until();
  }

  /** The offsets that the topics hold beyond this checkpoint. */
  public long lag(Survey survey) {
    return survey.spans().entrySet().stream()
        .mapToLong(each -> Math.max(0, each.getValue().until() - span(each.getKey()).until()))
        .sum();
  }

  /** The checkpoint after more has been read. */
  public Checkpoint advance(
      long nextSerial, Map<TopicPartition, Long> positions, List<DeadFile> newDeadLetters) {
    Map<String, Topic> moved = new TreeMap<>();
    topics.forEach(
        (name, topic) -> {
          List<Long> first = new ArrayList<>(topic.first());
          List<Long> next = new ArrayList<>(topic.next());
          positions.forEach(
              (partition, offset) -> {
                if (partition.topic().equals(name)) {
                  while (next.size() <= partition.partition()) {
                    first.add(0L);
                    next.add(0L);
                  }
                  next.set(partition.partition(), offset);
                }
              });
          moved.put(name, new Topic(topic.id(), first, next));
        });
    return new Checkpoint(VERSION, nextSerial, writer, moved, newDeadLetters, false);
  }

  /** Offsets mean nothing in another topic of the same name. */
  public void requireSameTopics(Survey survey) {
    survey
        .ids()
        .forEach(
            (name, id) -> {
              Topic topic = topics.get(name);
              if (topic != null && !topic.id().equals(id)) {
                throw new IngestException(
                    "The topic %s was deleted and made again (its id was %s and is %s), so the table's offsets do not apply to it. Ingest it into a new table with --table."
                        .formatted(name, topic.id(), id));
              }
            });
  }

  String toJson() {
    return JsonUtil.mapper().valueToTree(this).toString();
  }

  static Checkpoint parse(String json) {
    try {
      JsonNode tree = JsonUtil.mapper().readTree(json);
      if (tree.path("version").asInt() != VERSION) {
        throw new IngestException(
            "The table's checkpoint has version %s, and this Bellows reads %d. Upgrade Bellows."
                .formatted(tree.path("version"), VERSION));
      }
      return JsonUtil.mapper().treeToValue(tree, Checkpoint.class);
    } catch (IOException e) {
      throw new IngestException(
          "The table's checkpoint is damaged: " + IngestException.rootMessage(e), e);
    }
  }
}
