package dev.bellows.insight.model;

import dev.bellows.insight.event.Event;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/** Follows the jobs, and knows which of them a stage runs for. */
final class Jobs {
  private record Running(Job job, List<Integer> stageIds) {}

  private final Clock clock;
  private final Retained<Long, Running> running;
  private final Retained<Long, Job> ended;
  private final Map<Integer, Long> jobOfStage = new HashMap<>();
  private long lostEnds;

  Jobs(Recorder.Limits limits, Clock clock, Runnable onDrop) {
    this.clock = clock;
    running = new Retained<>(limits.running(), job -> 0, job -> finish(job, Optional.empty()));
    ended = new Retained<>(limits.kept(), job -> job.span().millis(), job -> onDrop.run());
  }

  void start(Event.JobStarted event, Optional<String> queryDescription) {
    clock.advanceTo(event.time());
    long now = clock.read().time();
    String name = queryDescription.orElseGet(() -> Secrets.excerpt(event.name()));
    clock.startJob("job " + event.id() + " (" + name + ")");
    Job job = new Job(event.id(), name, event.queryId(), new Span(now, now), Optional.empty());
    running.put((long) job.id(), new Running(job, event.stageIds()));
    event.stageIds().forEach(stage -> jobOfStage.put(stage, (long) job.id()));
  }

  void end(Event.JobEnded event) {
    clock.advanceTo(event.time());
    Optional<String> failure = event.failure().map(Secrets::excerpt);
    // The end of a failed job may follow its query's.
    ended
        .get((long) event.id())
        .ifPresent(
            job -> {
              lostEnds--;
              ended.put(
                  (long) job.id(),
                  new Job(job.id(), job.name(), job.queryId(), job.span(), failure));
            });
    end(event.id(), failure);
  }

  /** Ends the idle jobs of a query that has ended, in case their own ends were lost. */
  void endThoseOf(long query, LongPredicate isIdle) {
    for (Job job :
        running
            .values()
            .map(Running::job)
            .filter(job -> job.queryId() == query && isIdle.test(job.id()))
            .toList()) {
      lostEnds++;
      end(job.id(), Optional.empty());
    }
  }

  private void end(long id, Optional<String> failure) {
    running
        .remove(id)
        .ifPresent(
            job -> {
              finish(job, failure);
              if (running.isEmpty()) {
                clock.endLastJob();
              }
            });
  }

  boolean haveLostEnds() {
    return lostEnds > 0;
  }

  boolean need(int stage) {
    return running(stage).isPresent()
        || running.values().anyMatch(job -> job.stageIds().contains(stage));
  }

  Optional<Job> running(int stage) {
    return running.get(jobOfStage.getOrDefault(stage, Event.NONE)).map(Running::job);
  }

  long queryOf(long job) {
    return running
        .get(job)
        .map(Running::job)
        .or(() -> ended.get(job))
        .map(Job::queryId)
        .orElse(Event.NONE);
  }

  List<Job> snapshot() {
    return Stream.concat(ended.values(), running.values().map(it -> upToNow(it, Optional.empty())))
        .sorted(Comparator.comparingInt(Job::id))
        .toList();
  }

  private void finish(Running job, Optional<String> failure) {
    long id = job.job().id();
    job.stageIds().forEach(stage -> jobOfStage.remove(stage, id));
    ended.put(id, upToNow(job, failure));
  }

  private Job upToNow(Running started, Optional<String> failure) {
    Job job = started.job();
    Span span = new Span(job.span().start(), clock.read().time());
    return new Job(job.id(), job.name(), job.queryId(), span, failure);
  }
}
