package dev.bellows.lake.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Made-up sensor readings, as JSON of about 200 bytes. */
public final class Readings implements AutoCloseable {
  /** For a pipeline file. */
  public static final String COLUMNS =
      """
      columns:
        id: long
        sensor: string
        at: timestamptz
        temperature: double
        humidity: double
        battery: int
        status: string
        place: {site: string, lat: double, lon: double}
      """;

  private static final int SENSORS = 5000;
  private static final int SITES = 40;

  private final KafkaProducer<byte[], byte[]> producer;
  private final String topic;
  private final SplittableRandom random = new SplittableRandom(1);
  private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
  private long sent;

  public Readings(Broker broker, String topic) {
    this.topic = topic;
    producer =
        broker.producer(
            Map.of(
                ProducerConfig.BATCH_SIZE_CONFIG,
                String.valueOf(256 << 10),
                ProducerConfig.LINGER_MS_CONFIG,
                "20"));
  }

  /** The ids count from 0. */
  public long sent() {
    return sent;
  }

  public void send(long count, Instant at) {
    for (long i = 0; i < count; i++) {
      int sensor = random.nextInt(SENSORS);
      int site = sensor % SITES;
      sendText(
          "{\"id\":"
              + sent++
              + ",\"sensor\":\"sensor-"
              + sensor
              + "\",\"at\":\""
              + at.minusMillis(random.nextInt(1000)).truncatedTo(ChronoUnit.MILLIS)
              + "\",\"temperature\":"
              + (10 + random.nextInt(20))
              + "."
              + random.nextInt(100)
              + ",\"humidity\":"
              + random.nextInt(100)
              + "."
              + random.nextInt(10)
              + ",\"battery\":"
              + random.nextInt(101)
              + ",\"status\":\""
              + (random.nextInt(50) == 0 ? "degraded" : "ok")
              + "\",\"place\":{\"site\":\"plant-"
              + site
              + "\",\"lat\":"
              + (40 + site)
              + "."
              + (10_000 + sensor)
              + ",\"lon\":"
              + site
              + "."
              + (20_000 + sensor)
              + "}}");
    }
  }

  public void sendText(String text) {
    var unused =
        producer.send(
            new ProducerRecord<>(topic, text.getBytes(UTF_8)),
            (place, error) -> failure.compareAndSet(null, error));
  }

  /** Returns once the broker has every record. */
  @Override
  public void close() {
    producer.close();
    if (failure.get() != null) {
      throw new IllegalStateException("the broker refused a reading", failure.get());
    }
  }
}
