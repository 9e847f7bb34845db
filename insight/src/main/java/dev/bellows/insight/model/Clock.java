package dev.bellows.insight.model;

import dev.bellows.insight.event.Event;
import dev.bellows.insight.event.Task;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Follows the application's time, and adds up what ran and what was held meanwhile. */
final class Clock {
  private static final int PAUSES = 3;

  /**
   * Sums from the start, so that two readings tell of the time between them.
   *
   * @param sharedMillis time divided by the number of stages that ran
   */
  record Reading(long time, double sharedMillis, double slotMillis) {}

  private final Timeline timeline = new Timeline();
  private final Map<String, Integer> coresOfExecutor = new HashMap<>();

  /** The executors of a log that lacks its start. */
  private final Set<String> unannounced = new HashSet<>();

  private final List<Driver.Pause> pauses = new ArrayList<>();
  private long start;
  private long now;
  private int coresPerTask = 1;
  private long cores;
  private int peakExecutors;
  private int coresPerExecutor = 1;
  private int stages;
  private boolean inJob;
  private long aloneSince;
  private long aloneMillis;
  private long startUpMillis = Event.NONE;
  private double sharedMillis;
  private double coreMillis;
  private double coreMillisInJobs;
  private long busySlotMillis;

  /** Events come a little out of order, so time stands still for one that is late. */
  void advanceTo(long time) {
    if (time <= now) {
      return;
    }
    if (start == 0) {
      start = time;
      now = time;
      aloneSince = time;
    }
    double passed = (double) (time - now);
    sharedMillis += passed / Math.max(1, stages);
    coreMillis += passed * cores;
    coreMillisInJobs += inJob ? passed * cores : 0;
    timeline.addSlots(now - start, time - start, (double) cores / coresPerTask);
    now = time;
  }

  /** The executor of local mode is announced before the application, which began earlier. */
  void startAt(long time) {
    if (time > 0 && time < start && startUpMillis == Event.NONE) {
      start = time;
      aloneSince = time;
    }
    advanceTo(time);
  }

  void setCoresPerTask(int coresPerTask) {
    this.coresPerTask = Math.max(1, coresPerTask);
  }

  void addExecutor(String id, int itsCores) {
    removeExecutor(id);
    coresOfExecutor.put(id, Math.max(0, itsCores));
    cores += Math.max(0, itsCores);
    coresPerExecutor = Math.max(coresPerExecutor, itsCores);
    peakExecutors = Math.max(peakExecutors, coresOfExecutor.size());
  }

  void removeExecutor(String id) {
    cores -= Objects.requireNonNullElse(coresOfExecutor.remove(id), 0);
  }

  void addStages(int change) {
    stages += change;
  }

  void addTask(Task task, int slots) {
    if (peakExecutors == 0) {
      unannounced.add(task.executor());
    }
    busySlotMillis += task.millis() * slots;
    timeline.addBusy(task.launched() - start, task.finished() - start, slots);
  }

  int slotsPerExecutor() {
    return Math.max(1, coresPerExecutor / coresPerTask);
  }

  void startJob(String name) {
    if (!inJob) {
      aloneMillis += now - aloneSince;
      startUpMillis = startUpMillis == Event.NONE ? now - start : startUpMillis;
      keep(pauses, new Driver.Pause(new Span(aloneSince, now), name));
      inJob = true;
    }
  }

  void endLastJob() {
    inJob = false;
    aloneSince = now;
  }

  Reading read() {
    return new Reading(now, sharedMillis, coreMillis / coresPerTask);
  }

  Span span() {
    return new Span(start, now);
  }

  Driver driver() {
    Span last = new Span(inJob ? now : aloneSince, now);
    List<Driver.Pause> longest = new ArrayList<>(pauses);
    keep(longest, new Driver.Pause(last, "the end"));
    return new Driver(
        aloneMillis + last.millis(),
        startUpMillis == Event.NONE ? last.millis() : startUpMillis,
        List.copyOf(longest));
  }

  Cluster cluster() {
    return new Cluster(
        Math.max(1, Math.max(peakExecutors, unannounced.size())),
        coresPerExecutor,
        slotsPerExecutor(),
        unannounced.isEmpty()
            ? Math.round(coreMillis)
            : Math.max(Math.round(coreMillis), busySlotMillis * coresPerTask),
        Math.round(coreMillisInJobs / coresPerTask),
        busySlotMillis);
  }

  List<Timeline.Point> timeline() {
    return timeline.points(now - start);
  }

  private static void keep(List<Driver.Pause> longest, Driver.Pause pause) {
    if (pause.span().millis() > 0) {
      longest.add(pause);
      longest.sort(Comparator.comparingLong(kept -> -kept.span().millis()));
      longest.subList(Math.min(PAUSES, longest.size()), longest.size()).clear();
    }
  }
}
