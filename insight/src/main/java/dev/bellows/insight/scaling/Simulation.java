package dev.bellows.insight.scaling;

import dev.bellows.insight.model.Application;
import dev.bellows.insight.model.Stage;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/**
 * Schedules an application's tasks again on another number of executors. Each task takes the time
 * that it took. A stage waits for all that had ended when it was submitted, and then for as long as
 * the driver took.
 */
public final class Simulation {
  private final Application application;
  private final List<Stage> stages;

  public Simulation(Application application) {
    this.application = application;
    stages =
        application.stages().stream()
            .sorted(Comparator.comparingLong(stage -> stage.span().start()))
            .toList();
  }

  /** When a stage ended in the log, and when it does here. Both count from the start. */
  private record End(long logged, long simulated) {
    End latest(End other) {
      return new End(Math.max(logged, other.logged), Math.max(simulated, other.simulated));
    }
  }

  public long millis(int executors) {
    Slots slots = new Slots((long) executors * application.cluster().slotsPerExecutor());
    PriorityQueue<End> running = new PriorityQueue<>(Comparator.comparingLong(End::logged));
    long origin = application.span().start();
    End waitedFor = new End(0, 0);
    for (Stage stage : stages) {
      long submitted = stage.span().start() - origin;
      while (!running.isEmpty() && running.element().logged() <= submitted) {
        waitedFor = waitedFor.latest(running.remove());
      }
      // Beside other stages it may only have waited for a slot, which is simulated.
      long lead = running.isEmpty() ? stage.leadMillis() : 0;
      long ready = waitedFor.simulated() + submitted - waitedFor.logged() + lead;
      long end = slots.run(stage, ready);
      if (stage.status() == Stage.Status.RUNNING) {
        // A partial log lacks the tasks that were still running.
        end = Math.max(end, ready - lead + stage.span().millis());
      }
      running.add(new End(stage.span().end() - origin, end));
    }
    End last = running.stream().reduce(waitedFor, End::latest);
    return last.simulated() + application.millis() - last.logged();
  }

  /** Gives each task the slot that is free first. */
  private static final class Slots {
    private final PriorityQueue<Long> freeAt = new PriorityQueue<>();
    private final long count;
    private long stageEnd;

    Slots(long count) {
      this.count = count;
    }

    long run(Stage stage, long ready) {
      stageEnd = ready;
      long unsuccessful = stage.endedTasks() - stage.succeeded().count();
      long theirMillis = stage.work().taskMillis() - stage.succeeded().totalMillis();
      for (long task = 0; task < unsuccessful; task++) {
        run(ready, theirMillis / unsuccessful);
      }
      stage.succeeded().replay(millis -> run(ready, millis));
      return stageEnd;
    }

    private void run(long ready, long millis) {
      long end = millis + (freeAt.size() < count ? ready : Math.max(ready, freeAt.remove()));
      freeAt.add(end);
      stageEnd = Math.max(stageEnd, end);
    }
  }
}
