package dev.bellows.lake.decode;

import dev.bellows.lake.IngestException;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The schemas of a registry. A replica may learn of one after its first record is in Kafka, so an
 * unknown id is waited for. Yet any damaged record may hold one, so the waits must not add up.
 */
final class Registry {
  private static final Logger LOG = LoggerFactory.getLogger(Registry.class);
  private static final long PAUSE_MILLIS = 500;
  private static final int MOST_MISSING = 10_000;

  /** Records with old timestamps share one wait in this many times its length. */
  private static final int WAITS_APART = 10;

  private record Miss(long firstMillis, long lastMillis) {}

  private final RegistryClient client;
  private final long patience;
  private final Map<Integer, Decoder.Source> known = new HashMap<>();
  private final Map<Integer, String> unreadable = new HashMap<>();
  private final Map<Integer, Miss> missing = new HashMap<>();
  private long sharedDeadline;

  Registry(Format.Registered format) {
    client = new RegistryClient(format.registry());
    patience = format.patience().toMillis();
  }

  /**
   * @param recordMillis the timestamp of the record that has the id
   */
  Decoder.Source schema(int id, long recordMillis) {
    while (true) {
      Decoder.Source source = known.get(id);
      if (source != null) {
        return source;
      }
      if (unreadable.containsKey(id)) {
        throw BadRecord.because(unreadable.get(id));
      }
      long now = System.currentTimeMillis();
      Miss miss = missing.get(id);
      if (miss == null || now - miss.lastMillis() >= PAUSE_MILLIS) {
        if (ask(id, miss, now)) {
          continue;
        }
      }
      long first = miss == null ? now : miss.firstMillis();
      // A timestamp far ahead says nothing of when the record was sent.
      long sent = recordMillis > first + patience ? 0 : Math.min(recordMillis, first);
      if (now >= Math.max(sharedDeadline, sent + patience)) {
        throw BadRecord.because(
            "the registry has no schema " + id + ", or lacks one that it needs");
      }
      pause();
    }
  }

  private boolean ask(int id, @Nullable Miss before, long now) {
    Optional<RegistryClient.Document> document = client.fetch(id);
    if (document.isPresent()) {
      if (missing.remove(id) != null) {
        // That was lag and no damage, so the next id may have a wait of its own.
        sharedDeadline = 0;
      }
      learn(id, document.get());
      return true;
    }
    if (before == null && now > sharedDeadline + WAITS_APART * patience) {
      sharedDeadline = now + patience;
      LOG.warn("The registry does not know schema {}. Waiting up to {} ms for it.", id, patience);
    }
    if (missing.size() >= MOST_MISSING) {
      missing.clear();
    }
    missing.put(id, new Miss(before == null ? now : before.firstMillis(), now));
    return false;
  }

  private void learn(int id, RegistryClient.Document document) {
    try {
      known.put(id, parse(document));
    } catch (IOException | RuntimeException e) {
      // The parsers have no exception of their own in common.
      unreadable.put(id, "schema " + id + " cannot be read: " + IngestException.rootMessage(e));
    }
  }

  private static Decoder.Source parse(RegistryClient.Document document) throws IOException {
    return switch (document.type()) {
      case "PROTOBUF" -> ProtoDecoder.of(new ProtoSchema(document.text(), document.references()));
      case "JSON" ->
          JsonDecoder.describedBy(JsonSchemaShapes.ofRoot(document.text(), document.references()));
      case "AVRO" -> {
        Schema.Parser parser = AvroDecoder.parser();
        new LinkedHashSet<>(document.references().values()).forEach(parser::parse);
        yield AvroDecoder.of(parser.parse(document.text()));
      }
      default -> throw new IOException("its type is " + document.type());
    };
  }

  private static void pause() {
    try {
      Thread.sleep(PAUSE_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
  }
}
