package dev.bellows.insight.scaling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.insight.event.Event;
import dev.bellows.insight.event.Outcome;
import dev.bellows.insight.event.StageFacts;
import dev.bellows.insight.event.Task;
import dev.bellows.insight.event.Work;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class DemandTest {
  private final Demand demand = new Demand(new Demand.Bounds(1, 20), 1);

  @Test
  void asksByTheRemainingWorkAndNotByTheNumberOfTasks() {
    demand.accept(new Event.ExecutorAdded("a", 2, 0));
    submit(0, 1001);
    finish(0, "a", 10);
    assertThat(demand.wanted(10)).isOne();
    submit(1, 21);
    finish(1, "a", 5500);
    assertThat(demand.wanted(5500)).isEqualTo(6);
  }

  @Test
  void staysWithinTheBoundsAndTheTasks() {
    assertThat(demand.wanted(0)).isOne();
    submit(0, 3);
    assertThat(demand.wanted(3_600_000)).isEqualTo(3);
    submit(1, 5000);
    assertThat(demand.wanted(3_600_000)).isEqualTo(20);
  }

  @Test
  void releasesOnlyIdleExecutorsThatHoldNothing() {
    List.of("busy", "holder", "idle")
        .forEach(id -> demand.accept(new Event.ExecutorAdded(id, 1, 0)));
    assertThat(demand.spare(1000, "holder"::equals)).isEmpty();
    demand.wasBusy("busy", 9000);
    assertThat(demand.spare(10_000, "holder"::equals)).containsExactly("idle");
    assertThat(demand.spare(60_000, id -> false)).hasSize(2);
  }

  @Test
  void keepsIdleExecutorsLongerWhereNewOnesAreSlowToCome() {
    demand.wanted(0);
    List.of("a", "b").forEach(id -> demand.accept(new Event.ExecutorAdded(id, 1, 90_000)));
    assertThat(demand.spare(170_000, id -> false)).isEmpty();
    assertThat(demand.spare(180_000, id -> false)).hasSize(1);
  }

  private void submit(int stage, int tasks) {
    demand.accept(
        new Event.StageSubmitted(
            new StageFacts(
                stage, 0, "", tasks, 0, Event.NONE, Optional.empty(), List.of(), Map.of())));
  }

  private void finish(int stage, String executor, long millis) {
    demand.accept(
        new Event.TaskEnded(
            stage, 0, new Task(0, 0, executor, 0, Work.lasting(millis)), Outcome.SUCCESS));
  }
}
