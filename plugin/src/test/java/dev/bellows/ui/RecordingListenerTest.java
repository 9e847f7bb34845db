package dev.bellows.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.insight.model.Recorder;
import dev.bellows.interop.Scala;
import java.util.List;
import org.apache.spark.Success$;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.util.JsonProtocol;
import org.junit.jupiter.api.Test;

class RecordingListenerTest {
  @Test
  void anEventThatItCannotRecordMakesTheSummaryPartialAndFailsNothing() {
    RecordingListener listener = new RecordingListener(Recorder.Limits.LIVE, query -> {});
    listener.onEvent(
        new SparkListenerTaskEnd(0, 0, "ResultTask", Success$.MODULE$, null, null, null));
    listener.onEvent(new SparkListenerJobStart(0, 1000, Scala.seq(List.of()), null));
    listener.onEvent(
        JsonProtocol.sparkEventFromJson(
            "{\"Event\": \"SparkListenerApplicationEnd\", \"Timestamp\": 3000}"));
    assertThat(listener.summary().orElseThrow())
        .contains("could not be recorded: 1", "Jobs: 1", "Total time: 2.0 s");
  }
}
