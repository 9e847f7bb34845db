package dev.bellows.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.insight.model.Application;
import dev.bellows.insight.model.Stage;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LiveScalingCasesTest {
  @TempDir Path folder;

  @Test
  @Tag("long")
  void growsWithinItsBoundAndKeepsTheExecutorThatHoldsAShuffle()
      throws IOException, InterruptedException {
    Application application =
        ClusterJobs.run(
            folder, ClusterJobs.Job.SHUFFLE_THEN_BURST, 3, ClusterJobs.bellowsPolicy(0, 2));

    assertThat(application.cluster().peakExecutors()).isEqualTo(2);
    assertThat(application.stages())
        .as("the shuffle's map stage runs once")
        .extracting(Stage::endedTasks)
        .containsExactly(1L, 1L, (long) ClusterJobs.BURST_TASKS, 1L);
    assertThat(application.stages()).extracting(Stage::executors).containsExactly(1, 1, 2, 1);
    assertThat(application.stages().get(3).slots())
        .as("the other executor is gone")
        .isLessThan(1.5);
    assertThat(application.counts().unsuccessfulTasks()).isZero();
  }
}
