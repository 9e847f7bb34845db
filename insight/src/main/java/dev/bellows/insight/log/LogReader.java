package dev.bellows.insight.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.bellows.insight.event.Event;
import dev.bellows.insight.model.Application;
import dev.bellows.insight.model.Recorder;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.xerial.snappy.SnappyError;

/** Reads one log into the model, and notes what it could not read. */
final class LogReader {
  /** A level of a plan takes two levels of JSON. */
  private static final int MAX_NESTING = 2000;

  private static final String TYPE = "Event";

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_NESTING)
                  .maxStringLength(Lines.MAX_BYTES)
                  .build())
          .build();

  private final Recorder recorder = new Recorder(Recorder.Limits.LOG, query -> {});
  private final EventParser events = new EventParser();
  private final List<String> gaps = new ArrayList<>();
  private long eventsRead;
  private long damagedLines;
  private long oversizedLines;

  private LogReader() {}

  /** Fails if not one event can be read. */
  static Application read(EventLog log) throws IOException {
    LogReader reader = new LogReader();
    for (Path part : log.parts()) {
      try (InputStream stored = log.files().open(part);
          InputStream decoded = Compression.decode(stored)) {
        reader.readPart(decoded);
      } catch (IOException | RuntimeException | SnappyError | OutOfMemoryError e) {
        // A damaged length can make a codec ask for gigabytes.
        reader.gaps.add(part.getName() + " cannot be read to its end: " + e.getMessage());
      }
    }
    if (reader.eventsRead == 0) {
      throw new IOException(
          reader.gaps.isEmpty() ? "it is no Spark event log" : reader.gaps.get(0));
    }
    return reader.recorder.snapshot(log.name(), reader.allGaps(log));
  }

  private void readPart(InputStream decoded) throws IOException {
    Lines lines = new Lines(decoded);
    // A file that does not start like a log is not read any further.
    if (eventsRead == 0 && !new String(lines.head(), ISO_8859_1).contains("\"Event\"")) {
      return;
    }
    while (lines.next()) {
      if (lines.isTooLong()) {
        oversizedLines++;
      } else {
        parse(lines)
            .ifPresent(
                event -> {
                  eventsRead++;
                  recorder.accept(event);
                });
      }
    }
  }

  private Optional<Event> parse(Lines line) {
    try (JsonParser parser = line.parser(JSON)) {
      if (parser.nextToken() == null) {
        return Optional.empty();
      }
      // Spark writes the type first. A tool that has rewritten the log may not.
      boolean isFirst = TYPE.equals(parser.nextFieldName());
      String type = typeOf(parser);
      if (isFirst) {
        return events.parse(type, parser);
      }
      try (JsonParser again = line.parser(JSON)) {
        again.nextToken();
        return events.parse(type, again);
      }
    } catch (StreamConstraintsException e) {
      oversizedLines++;
    } catch (IOException e) {
      damagedLines++;
    }
    return Optional.empty();
  }

  private static String typeOf(JsonParser parser) throws IOException {
    while (parser.hasToken(JsonToken.FIELD_NAME)) {
      boolean isType = TYPE.equals(parser.currentName());
      if (parser.nextToken() == JsonToken.VALUE_STRING && isType) {
        return parser.getText();
      }
      parser.skipChildren().nextToken();
    }
    throw new JsonParseException(parser, "no event");
  }

  private List<String> allGaps(EventLog log) {
    List<String> all = new ArrayList<>(log.gaps());
    all.addAll(gaps);
    all.addAll(events.gaps());
    if (damagedLines > 0) {
      all.add("lines that are cut off or damaged were skipped: " + damagedLines);
    }
    if (oversizedLines > 0) {
      all.add(
          "events over %d MiB or %d levels deep were skipped: %d"
              .formatted(Lines.MAX_BYTES >> 20, MAX_NESTING, oversizedLines));
    }
    return all;
  }
}
