package dev.bellows.insight.scaling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellows.insight.Run;
import dev.bellows.insight.Run.Step;
import dev.bellows.insight.model.Application;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScalingTest {
  @TempDir Path folder;

  /** The driver takes 20 s, and the tasks take 640 s on one slot and 40 s on 16 or more. */
  private static Run job(int executors) {
    return new Run(executors, 2)
        .pause(5000)
        .job("map", Step.of(10_000).times(32))
        .pause(15_000)
        .job("reduce", Step.of(20_000).times(16));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 8, 50})
  void predictsTheRunOfAnotherSize(int executors) throws IOException {
    assertThat(new Simulation(job(2).read(folder)).millis(executors))
        .isEqualTo(job(executors).read(folder).millis());
  }

  @Test
  void noSizeShortensTheSlowestTask() throws IOException {
    Run skewed = new Run(1, 2).job("join", Step.of(60_000).then(Step.of(100).times(2000)));
    assertThat(new Simulation(skewed.read(folder)).millis(500)).isEqualTo(60_000);
  }

  @Test
  void aDeadlineGetsTheSmallestSizeThatMeetsIt() throws IOException {
    Scaling scaling = Scaling.of(job(2).read(folder), new Goal.Deadline(100_000));
    assertThat(scaling.recommended().executors()).isEqualTo(4);
    assertThat(scaling.meetsGoal()).isTrue();
    assertThat(scaling.settings())
        .containsEntry("spark.dynamicAllocation.maxExecutors", "4")
        .containsEntry("spark.dynamicAllocation.shuffleTracking.enabled", "true");
  }

  @Test
  void aBudgetGetsTheFastestSizeWithinIt() throws IOException {
    Scaling.Size size = Scaling.of(job(2).read(folder), new Goal.Budget(0.27)).recommended();
    assertThat(size).isEqualTo(new Scaling.Size(8, 60_000, size.coreHours()));
    assertThat(size.coreHours()).isCloseTo(16 / 60.0, within(1e-9));
  }

  @Test
  void aGoalOutOfReachGetsTheClosestSize() throws IOException {
    Application application = job(2).read(folder);
    assertThat(
            List.of(
                Scaling.of(application, new Goal.Deadline(1000)),
                Scaling.of(application, new Goal.Budget(0.001))))
        .noneMatch(Scaling::meetsGoal)
        .extracting(scaling -> scaling.recommended().executors())
        .containsExactly(16, 1);
  }
}
