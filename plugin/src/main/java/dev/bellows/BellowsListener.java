package dev.bellows;

import dev.bellows.insight.model.Recorder;
import dev.bellows.ui.RecordingListener;
import java.util.function.Consumer;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkFirehoseListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Prints a summary to the driver's standard error when the application ends: {@code --conf
 * spark.extraListeners=dev.bellows.BellowsListener}. It needs neither the plug-in nor the engine.
 */
public final class BellowsListener extends SparkFirehoseListener {
  private static final Logger LOG = LoggerFactory.getLogger(BellowsListener.class);

  private final Consumer<String> output;
  private final RecordingListener recording =
      new RecordingListener(Recorder.Limits.LIVE, query -> {});

  public BellowsListener() {
    this(summary -> System.err.print(summary));
  }

  private BellowsListener(Consumer<String> output) {
    this.output = output;
  }

  /** The plug-in's own summary was not asked for, and so goes to the log. */
  static void addUnlessNamed(SparkContext context) {
    if (!context.conf().get("spark.extraListeners", "").contains(BellowsListener.class.getName())) {
      context.addSparkListener(new BellowsListener(summary -> LOG.info("\n{}", summary)));
    }
  }

  @Override
  public void onEvent(SparkListenerEvent event) {
    recording.onEvent(event);
    if (event instanceof SparkListenerApplicationEnd) {
      recording.summary().ifPresent(output);
    }
  }
}
