package dev.bellows.insight.log;

import dev.bellows.insight.model.Application;
import dev.bellows.insight.model.Secrets;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Reads the event logs at some locations, on any of Hadoop's file systems. */
public final class Logs {
  /** A file that gave no application, and why. */
  public record Skipped(String log, String reason) {}

  private final Configuration hadoop = new Configuration();
  private final Consumer<Skipped> skipped;

  public Logs(Map<String, String> hadoopSettings, Consumer<Skipped> skipped) {
    hadoopSettings.forEach(hadoop::set);
    this.skipped = skipped;
  }

  /** Reads each log only when the stream comes to it, so that thousands need not fit the heap. */
  public Stream<Application> read(List<String> locations) {
    return locations.stream().flatMap(location -> find(location).stream()).flatMap(this::read);
  }

  private List<EventLog> find(String location) {
    try {
      return LogFinder.find(location, hadoop, this::skip);
    } catch (FileNotFoundException e) {
      skip(location, "no such file or folder");
    } catch (IOException | RuntimeException e) {
      // Hadoop throws unchecked exceptions for a bad URL and for a connector that it lacks.
      skip(location, String.valueOf(e.getMessage()));
    }
    return List.of();
  }

  private Stream<Application> read(EventLog log) {
    try {
      return Stream.of(LogReader.read(log));
    } catch (IOException e) {
      skip(log.name(), String.valueOf(e.getMessage()));
      return Stream.empty();
    }
  }

  private void skip(String log, String reason) {
    skipped.accept(new Skipped(Secrets.hideInName(log), Secrets.hideInName(reason)));
  }
}
