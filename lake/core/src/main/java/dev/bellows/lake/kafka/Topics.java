package dev.bellows.lake.kafka;

import static java.util.Objects.requireNonNull;

import dev.bellows.lake.IngestException;
import dev.bellows.lake.pipeline.Pipeline;
import dev.bellows.lake.pipeline.Start;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Asks the brokers about a pipeline's topics. */
public final class Topics implements AutoCloseable {
  private final Admin admin;
  private final List<String> names;
  private final String servers;

  public Topics(Pipeline pipeline) {
    admin = Clients.admin(pipeline.kafka());
    names = pipeline.topics();
    servers = pipeline.kafka().values().getOrDefault(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, "");
  }

  public Survey survey() {
    Map<String, String> ids = new TreeMap<>();
    List<TopicPartition> partitions = new ArrayList<>();
    admin
        .describeTopics(names)
        .topicNameValues()
        .forEach(
            (name, answer) -> {
              TopicDescription topic = await(answer, "the topic " + name);
              ids.put(name, topic.topicId().toString());
              topic
                  .partitions()
                  .forEach(
                      partition -> partitions.add(new TopicPartition(name, partition.partition())));
            });
    Map<TopicPartition, Long> first = offsets(partitions, OffsetSpec.earliest());
    Map<TopicPartition, Span> spans = new HashMap<>();
    offsets(partitions, OffsetSpec.latest())
        .forEach(
            (partition, end) ->
                spans.put(partition, new Span(requireNonNull(first.get(partition)), end)));
    return new Survey(ids, spans);
  }

  public Map<TopicPartition, Long> offsetsAt(Start start, Survey survey) {
    Map<TopicPartition, Long> byTime =
        start instanceof Start.AtTime at
            ? offsets(survey.partitions(), OffsetSpec.forTimestamp(at.time().toEpochMilli()))
            : Map.of();
    Map<TopicPartition, Long> offsets = new HashMap<>();
    survey
        .spans()
        .forEach(
            (partition, span) -> {
              long wanted =
                  start instanceof Start.AtOffset at
                      ? at.offset()
                      : start instanceof Start.Unnamed ? 0 : byTime.getOrDefault(partition, -1L);
              offsets.put(
                  partition,
                  wanted < 0
                      ? span.until()
                      : Math.max(span.from(), Math.min(wanted, span.until())));
            });
    return offsets;
  }

  /** Whether Kafka may drop records from the middle of the topic. */
  public boolean isCompacted(String topic) {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    return requireNonNull(
            await(admin.describeConfigs(List.of(resource)).all(), "the settings of " + topic)
                .get(resource))
        .get(TopicConfig.CLEANUP_POLICY_CONFIG)
        .value()
        .contains(TopicConfig.CLEANUP_POLICY_COMPACT);
  }

  private Map<TopicPartition, Long> offsets(List<TopicPartition> partitions, OffsetSpec which) {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    await(
            admin
                .listOffsets(
                    partitions.stream()
                        .collect(Collectors.toMap(partition -> partition, partition -> which)),
                    new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
                .all(),
            "the offsets of " + names)
        .forEach((partition, found) -> offsets.put(partition, found.offset()));
    return offsets;
  }

  private <T> T await(KafkaFuture<T> answer, String what) {
    try {
      return answer.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    } catch (ExecutionException e) {
      String message =
          "Kafka at %s did not give %s: %s"
              .formatted(servers, what, IngestException.rootMessage(e));
      if (e.getCause() instanceof AuthenticationException
          || e.getCause() instanceof AuthorizationException) {
        throw new IngestException(message, e);
      }
      if (e.getCause() instanceof TimeoutException) {
        message +=
            ". Check bootstrap.servers, and that the addresses that the brokers advertise can be reached from here.";
      }
      // A broker that has just started may not know a topic yet, so this too is tried again.
      throw new IllegalStateException(
          e.getCause() instanceof UnknownTopicOrPartitionException
              ? "Kafka at %s does not have %s".formatted(servers, what)
              : message);
    }
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
