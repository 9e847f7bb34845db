package dev.bellows.lake.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;

/** A real broker inside this JVM, on loopback. */
public final class Broker implements AutoCloseable {
  private final String address = "127.0.0.1:" + freePort();
  private final Properties settings = new Properties();
  private final Admin admin;
  private KafkaRaftServer server;

  public Broker(Path folder) {
    String controller = "127.0.0.1:" + freePort();
    settings.putAll(
        Map.of(
            "process.roles", "broker,controller",
            "node.id", "1",
            "controller.quorum.voters", "1@" + controller,
            "controller.listener.names", "CONTROLLER",
            "listeners", "PLAINTEXT://" + address + ",CONTROLLER://" + controller,
            "log.dirs", folder.toString(),
            "auto.create.topics.enable", "false",
            "log.cleaner.dedupe.buffer.size", String.valueOf(2 << 20),
            "log.retention.ms", "-1",
            "socket.send.buffer.bytes", "-1"));
    for (String single :
        List.of(
            "offsets.topic.replication.factor",
            "offsets.topic.num.partitions",
            "transaction.state.log.replication.factor",
            "transaction.state.log.min.isr",
            "transaction.state.log.num.partitions")) {
      settings.put(single, "1");
    }
    try {
      new Formatter()
          .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
          .setNodeId(1)
          .setClusterId(Uuid.randomUuid().toString())
          .setControllerListenerName("CONTROLLER")
          .setMetadataLogDirectory(folder.toString())
          .addDirectory(folder.toString())
          .run();
    } catch (Exception e) {
      throw new IllegalStateException("the broker's folder could not be prepared", e);
    }
    server = start(settings);
    admin = Admin.create(Map.of(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, address));
  }

  private static KafkaRaftServer start(Properties settings) {
    KafkaRaftServer server = new KafkaRaftServer(KafkaConfig.fromProps(settings), Time.SYSTEM);
    server.startup();
    return server;
  }

  /** Stops, and comes back at the same address with whatever is then in its folder. */
  public void restart(Runnable meanwhile) {
    server.shutdown();
    server.awaitShutdown();
    meanwhile.run();
    server = start(settings);
  }

  public String address() {
    return address;
  }

  public Admin admin() {
    return admin;
  }

  /** Returns once the partitions take records. */
  public void createTopic(String name, int partitions)
      throws InterruptedException, ExecutionException {
    admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1))).all().get();
    try (KafkaConsumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(
            Map.of(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, address),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer())) {
      consumer.endOffsets(
          IntStream.range(0, partitions)
              .mapToObj(number -> new TopicPartition(name, number))
              .toList());
    }
  }

  public KafkaProducer<byte[], byte[]> producer(Map<String, String> options) {
    Map<String, Object> settings = new HashMap<>(options);
    settings.put(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, address);
    return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
  }

  public static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    server.shutdown();
    server.awaitShutdown();
  }
}
