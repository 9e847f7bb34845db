package dev.bellows.lake.run;

import dev.bellows.lake.decode.Decoders;
import dev.bellows.lake.kafka.SpanReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.kafka.common.TopicPartition;

/**
 * Does the work of rounds in an engine's task. Between rounds it waits in a pool, with its
 * consumer.
 */
public final class Worker {
  /** A consumer may need this long to connect, and a round that reads nothing would never end. */
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private record Key(String session, int slot) {}

  private static final Map<Key, Worker> IDLE = new ConcurrentHashMap<>();

  private final SpanReader reader;
  private final Decoders decoders;

  private Worker(Work work) {
    decoders = new Decoders(work.decoding());
    reader = new SpanReader(work.kafka());
  }

  /**
   * Takes one of the messages of {@link Session#plan}, and gives one for {@link Session#accept}.
   */
  public static byte[] perform(byte[] message) {
    Work work = Wire.read(message, Work.class);
    Key key = new Key(work.session(), work.slot());
    closeIdle(other -> !other.equals(work.session()));
    Worker worker = Optional.ofNullable(IDLE.remove(key)).orElseGet(() -> new Worker(work));
    boolean isKept = false;
    try {
      byte[] reply = Wire.write(worker.read(work));
      isKept = IDLE.putIfAbsent(key, worker) == null;
      return reply;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      if (!isKept) {
        worker.reader.close();
      }
      work.table().io().close();
      work.deadLetters().io().close();
    }
  }

  /** Closes the waiting workers of those sessions. */
  public static void closeIdle(Predicate<String> sessions) {
    for (Key key : List.copyOf(IDLE.keySet())) {
      if (sessions.test(key.session())) {
        Optional.ofNullable(IDLE.remove(key)).ifPresent(worker -> worker.reader.close());
      }
    }
  }

  private Written read(Work work) throws IOException {
    long start = System.nanoTime();
    reader.start(work.spans());
    Map<TopicPartition, Long> first = reader.positions();
    boolean expectsRecords =
        work.spans().values().stream().anyMatch(span -> span.until() != Work.NO_END);
    try (Batch batch = new Batch(work, decoders)) {
      while (!reader.isDone() && !batch.mustEnd()) {
        reader.poll(batch::take, batch::lookAt);
        Duration overtime = Duration.ofNanos(System.nanoTime() - start).minus(work.time());
        if (!overtime.isNegative() && (!expectsRecords || !reader.positions().equals(first))) {
          break;
        }
        if (overtime.compareTo(PATIENCE) > 0 && !batch.mustEnd()) {
          throw new IllegalStateException(
              "a worker got no records of "
                  + first.keySet()
                  + " for a minute. Can it reach the brokers?");
        }
      }
      return batch.finish(reader.positions(), reader.epochs());
    }
  }
}
