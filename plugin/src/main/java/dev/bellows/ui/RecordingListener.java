package dev.bellows.ui;

import dev.bellows.insight.model.Application;
import dev.bellows.insight.model.Query;
import dev.bellows.insight.model.Recorder;
import dev.bellows.insight.page.TextWriter;
import dev.bellows.insight.report.Profile;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.SparkFirehoseListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Feeds Spark's events to the model, and keeps any fault of its own from the application. */
public final class RecordingListener extends SparkFirehoseListener {
  private static final Logger LOG = LoggerFactory.getLogger(RecordingListener.class);

  private final Recorder recorder;
  private long faults;

  public RecordingListener(Recorder.Limits limits, Consumer<Query> onQueryEnd) {
    recorder = new Recorder(limits, onQueryEnd);
  }

  @Override
  public void onEvent(SparkListenerEvent event) {
    try {
      SparkEvents.convert(event).ifPresent(recorder);
    } catch (RuntimeException | LinkageError | StackOverflowError e) {
      // Spark stops the application if a listener throws either of these errors.
      if (faults++ == 0) {
        LOG.warn("Bellows could not record an event, so its reports will be partial", e);
      }
    }
  }

  public Optional<String> summary() {
    try {
      return Optional.of(TextWriter.write(Profile.summary(application())));
    } catch (RuntimeException | LinkageError e) {
      LOG.warn("Bellows could not sum up the application", e);
      return Optional.empty();
    }
  }

  Application application() {
    return recorder.snapshot(
        "this application",
        faults == 0 ? List.of() : List.of("events that could not be recorded: " + faults));
  }
}
