package dev.bellows.insight.scaling;

import dev.bellows.insight.event.Event;
import dev.bellows.insight.event.StageFacts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The live policy: how many executors the remaining work is worth, and which have stood idle for
 * long enough. Both go by how long an executor takes to start. Any thread may call it.
 */
public final class Demand implements Consumer<Event> {
  /** Until one has been timed. */
  private static final long FIRST_START_MILLIS = 5000;

  /** An executor that comes sooner was already on its way. */
  private static final long MIN_START_MILLIS = 2000;

  /** The user's bounds on the number of executors. */
  public record Bounds(int min, int max) {}

  private record Progress(long submitted, int tasks, int done, long doneMillis) {
    long remainingTasks() {
      // Tasks of an earlier attempt count too, and a stage is not done until Spark says so.
      return Math.max(1, tasks - done);
    }

    /** Until a task has ended, all that is known is that each takes as long as the first so far. */
    long remainingMillis(long now) {
      return remainingTasks() * (done == 0 ? now - submitted : doneMillis / done);
    }
  }

  private final Bounds bounds;
  private final int coresPerTask;
  private final Map<Integer, Progress> stages = new HashMap<>();
  private final Map<String, Long> lastBusy = new TreeMap<>();
  private int slotsPerExecutor = 1;
  private long startMillis = FIRST_START_MILLIS;
  private long askedAt = Event.NONE;

  public Demand(Bounds bounds, int coresPerTask) {
    this.bounds = bounds;
    this.coresPerTask = coresPerTask;
  }

  @Override
  public synchronized void accept(Event event) {
    if (event instanceof Event.StageSubmitted submitted) {
      StageFacts stage = submitted.stage();
      stages.put(stage.id(), new Progress(stage.submitted(), stage.tasks(), 0, 0));
    } else if (event instanceof Event.StageCompleted completed) {
      stages.remove(completed.stage().id());
    } else if (event instanceof Event.TaskEnded ended) {
      wasBusy(ended.task().executor(), ended.task().finished());
      int change =
          switch (ended.outcome().kind()) {
            case SUCCEEDED -> 1;
            case RESUBMITTED -> -1;
            case FAILED, KILLED -> 0;
          };
      stages.computeIfPresent(
          ended.stageId(),
          (id, it) ->
              new Progress(
                  it.submitted(),
                  it.tasks(),
                  it.done() + change,
                  it.doneMillis() + change * ended.task().millis()));
    } else if (event instanceof Event.ExecutorAdded added) {
      lastBusy.put(added.id(), added.time());
      slotsPerExecutor = Math.max(1, added.cores() / coresPerTask);
      startMillis =
          askedAt == Event.NONE ? startMillis : Math.max(MIN_START_MILLIS, added.time() - askedAt);
      askedAt = Event.NONE;
    } else if (event instanceof Event.ExecutorRemoved removed) {
      lastBusy.remove(removed.id());
    }
  }

  public synchronized void wasBusy(String executor, long time) {
    lastBusy.computeIfPresent(executor, (id, before) -> Math.max(before, time));
  }

  public synchronized List<String> executors() {
    return List.copyOf(lastBusy.keySet());
  }

  /** As many as will each work for at least as long as they take to start. */
  public synchronized int wanted(long now) {
    long tasks = stages.values().stream().mapToLong(Progress::remainingTasks).sum();
    long millis = stages.values().stream().mapToLong(stage -> stage.remainingMillis(now)).sum();
    long slots = Math.min(tasks, Math.max(1, millis / (2 * startMillis)));
    long executors = (slots + slotsPerExecutor - 1) / slotsPerExecutor;
    int wanted = (int) Math.max(bounds.min(), Math.min(bounds.max(), executors));
    if (wanted <= lastBusy.size()) {
      askedAt = Event.NONE;
    } else if (askedAt == Event.NONE) {
      askedAt = now;
    }
    return wanted;
  }

  /** Those beyond the wanted number that have been idle for as long as a new one takes to start. */
  public synchronized List<String> spare(long now, Predicate<String> holdsData) {
    return lastBusy.entrySet().stream()
        .filter(executor -> now - executor.getValue() >= startMillis)
        .map(Map.Entry::getKey)
        .filter(holdsData.negate())
        .limit(Math.max(0, lastBusy.size() - wanted(now)))
        .toList();
  }
}
