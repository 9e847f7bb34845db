package dev.bellows.benchmarks.run;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.Optional;

/** Jobs and events as they pass between two JVMs: one line of JSON each. */
final class Wire {
  /** The JVM and native libraries also write to standard output, so an event is marked. */
  private static final String EVENT_MARK = "bellows-event ";

  private static final ObjectMapper JSON = new ObjectMapper();

  private Wire() {}

  static String write(WorkerAssignment job) throws IOException {
    return JSON.writeValueAsString(job);
  }

  static String write(Event event) throws IOException {
    return EVENT_MARK + JSON.writeValueAsString(event);
  }

  static WorkerAssignment readJob(String line) throws IOException {
    return JSON.readValue(line, WorkerAssignment.class);
  }

  static Optional<Event> readEvent(String line) throws IOException {
    return line.startsWith(EVENT_MARK)
        ? Optional.of(JSON.readValue(line.substring(EVENT_MARK.length()), Event.class))
        : Optional.empty();
  }
}
